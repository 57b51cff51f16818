//! The fast integrator against the exact one, on drums that it was not tuned to.

use batterhead_dsp::physical::document::ContactModel;
use batterhead_dsp::physical::{Document, PhysicalVoice, TimedHit, knobs};
use batterhead_measure::level::residual_db;
use fearless_simd::Level;

use crate::common::{ONE_HIT, Player, drum_with, exact, fast, knobs_at};

fn residual(document: &Document, rate_hz: f64, hits: &[TimedHit], seconds: f64) -> f64 {
    let samples = (rate_hz * seconds) as usize;
    let [reference, ours] = [exact, fast].map(|render| render(document, rate_hz, hits, samples));
    residual_db(&reference, &ours)
}

#[track_caller]
fn assert_matches(document: &Document, rate_hz: f64, hits: &[TimedHit], seconds: f64) {
    let residual = residual(document, rate_hz, hits, seconds);
    assert!(
        residual <= -40.0,
        "{residual} dB at {rate_hz} Hz for {document:?}"
    );
}

#[test]
fn random_knobs_match_the_exact_integrator() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut residuals = Vec::new();
    for rate_hz in [44_100.0, 48_000.0, 96_000.0].repeat(12) {
        let mut base = Document::default();
        if random.u8(..4) == 0 {
            base.strike.contact.model = ContactModel::Hertzian;
        }
        let values = knobs_at(&[(); 19].map(|()| random.f64()));
        residuals.push(residual(
            &knobs::resolve(&base, &values),
            rate_hz,
            ONE_HIT,
            0.25,
        ));
    }
    residuals.sort_by(f64::total_cmp);
    let (median, worst) = (residuals[18], residuals[35]);
    println!("median {median:.1} dB, worst {worst:.1} dB");
    assert!(median <= -64.0 && worst <= -55.0, "{residuals:?}");
}

#[test]
fn a_small_loose_head_matches_though_it_is_stretched_far_past_its_tension() {
    let document = drum_with(&[
        ("size", 0.18),
        ("b.tune", 420.0),
        ("nlin", 1.9),
        ("hard", 0.9),
    ]);
    assert_matches(&document, 44_100.0, ONE_HIT, 0.2);
}

#[test]
fn a_long_ring_keeps_its_phase() {
    let document = drum_with(&[
        ("size", 0.48),
        ("b.tune", 900.0),
        ("damp", 0.35),
        ("d.tilt", 0.1),
    ]);
    assert_matches(&document, 48_000.0, ONE_HIT, 1.0);
}

#[test]
fn stiff_air_between_unlike_heads_and_a_full_coupling_table_match() {
    let mut document = drum_with(&[("depth", 0.05), ("hit.a", 50.0), ("qual", 2.0)]);
    (document.cavity.stiffness_scale, document.cavity.mode_count) = (1.0, 8);
    (document.resonant.radius_m, document.resonant_mode_limit) = (0.13, 15);
    document.resonant.tension_asymmetry.principal_axis_angle_rad = 0.7;
    let coupling = &mut document.nonlinearity.coupling;
    (coupling.pump_count, coupling.max_coefficients) = (8, 4096);
    assert_matches(&document, 48_000.0, ONE_HIT, 0.1);
}

#[test]
fn hits_land_on_their_own_sample_and_keep_their_place_in_the_noise() {
    // The first is late, the next ones fall between long steps, and the last finds the drum asleep.
    // The two on one sample are soft enough to add up.
    let hits = [
        (777, 0.7),
        (1778, 0.7),
        (2779, 0.7),
        (3780, 0.35),
        (3780, 0.35),
        (40_000, 0.7),
    ]
    .map(|(sample, velocity)| TimedHit { sample, velocity });
    assert_matches(
        &drum_with(&[("damp", 4.0), ("atk.l", 0.15)]),
        48_000.0,
        &hits,
        0.9,
    );
}

#[test]
fn low_and_high_rates_match() {
    for rate_hz in [16_000.0, 384_000.0] {
        assert_matches(&Document::default(), rate_hz, ONE_HIT, 0.1);
    }
}

#[test]
fn the_plainest_instruction_set_gives_the_same_sound() {
    let document = Document::default();
    let [best, plainest] = [Level::new(), Level::baseline()].map(|level| {
        let mut player = Player::new(&document, knobs::imported(&document), 48_000.0);
        player.voice = PhysicalVoice::with_level(level, 48_000.0);
        player.play(ONE_HIT, 24_000, 64)
    });
    assert!(residual_db(&best, &plainest) < -80.0);
}
