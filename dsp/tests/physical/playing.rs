//! The fast voice as an instrument.

use batterhead_dsp::hit::Hit;
use batterhead_dsp::physical::{Document, TimedHit, knobs};
use batterhead_measure::cases::seeded;
use batterhead_measure::level::{peak, residual_db, rms_db};
use batterhead_measure::pitch::{cents, pitch_hz};
use batterhead_measure::spectrum::Spectrum;
use proptest::prelude::*;

use crate::common::{ONE_HIT, Player, corner_knobs, drum_with, fast, knobs_of, roll, wide_drum};

const SILENT_HIT: &[TimedHit] = &[TimedHit {
    sample: 0,
    velocity: 0.0,
}];

#[test]
fn a_hard_hit_starts_sharp_and_settles() {
    let sound = fast(
        &drum_with(&[("damp", 0.5), ("air", 0.0)]),
        48_000.0,
        ONE_HIT,
        24_000,
    );
    let [early, late] =
        [300..2000, 14_000..24_000].map(|span| pitch_hz(&sound[span], 48_000.0, 120.0..190.0));
    assert!(
        cents(early, late) > 60.0 && cents(late, 150.1).abs() < 5.0,
        "{early} Hz, then {late} Hz"
    );
}

#[test]
fn pitch_and_level_hold_at_any_rate() {
    let measure = |rate_hz: f64| {
        let sound = fast(
            &Document::default(),
            rate_hz,
            &roll(200, rate_hz as usize / 10),
            20 * rate_hz as usize,
        );
        let hit = &sound[..rate_hz as usize / 10];
        // The attack layer is noise, so its level is taken over many hits.
        let hiss = sound.chunks(hit.len()).map(|hit| {
            Spectrum::of_excerpt(&hit[..hit.len() / 5], rate_hz).band_db(2500.0..5000.0)
        });
        [
            1200.0 * pitch_hz(hit, rate_hz, 120.0..190.0).log2(),
            rms_db(hit),
            hiss.sum::<f64>() / 200.0,
        ]
    };
    let [pitch, level, hiss] = measure(48_000.0);
    for rate_hz in [44_100.0, 96_000.0, 192_000.0] {
        let other = measure(rate_hz);
        assert!(
            (other[0] - pitch).abs() < 3.0 && (other[1] - level).abs() < 0.5,
            "{rate_hz} Hz"
        );
        assert!(
            (other[2] - hiss).abs() < 0.5,
            "{rate_hz} Hz: {} and {hiss} dB",
            other[2]
        );
    }
}

#[test]
fn keys_transpose_in_tune() {
    let base = drum_with(&[("damp", 0.3), ("asym", 0.0)]);
    let pitch = |semitones: f64| {
        let Player {
            mut drum,
            mut voice,
            knobs,
        } = Player::new(&base, knobs::imported(&base), 48_000.0);
        voice.strike(
            &mut drum,
            &Hit {
                semitones,
                ..Hit::new(0.05, &knobs)
            },
        );
        let mut sound = vec![0.0; 24_000];
        voice.render(&mut sound);
        let ratio = (semitones / 12.0).exp2();
        pitch_hz(&sound[1000..], 48_000.0, 220.0 * ratio..250.0 * ratio)
    };
    for semitones in [-12.0, -1.0, 7.0] {
        assert!(
            (cents(pitch(semitones), pitch(0.0)) - 100.0 * semitones).abs() < 3.0,
            "{semitones}: {} Hz from {} Hz",
            pitch(semitones),
            pitch(0.0)
        );
    }
}

#[test]
fn a_tiny_knob_move_leaves_a_ringing_drum_as_it_was() {
    let base = Document::default();
    let tail = |settings: &[(&str, f64)]| {
        let mut player = Player::new(&base, knobs::imported(&base), 48_000.0);
        player.play(ONE_HIT, 3001, 64);
        player.knobs = knobs_of(&base, settings);
        player.play(SILENT_HIT, 6000, 64)
    };
    let (unstruck, unmoved) = (&fast(&base, 48_000.0, ONE_HIT, 9001)[3001..], tail(&[]));

    assert!(residual_db(unstruck, &unmoved) < -50.0);
    assert!(residual_db(&unmoved, &tail(&[("b.tune", 1250.001)])) < -70.0);
    // This one chooses other pumps, and so moves most modes to other lanes.
    assert!(residual_db(unstruck, &tail(&[("hit.a", 90.0)])) < -20.0);
}

#[test]
fn a_retuned_ring_takes_the_new_pitch_and_keeps_its_energy_unless_that_is_louder() {
    let base = drum_with(&[
        ("air", 0.0),
        ("nlin", 0.0),
        ("d.tilt", 0.0),
        ("damp", 0.25),
        ("hit.r", 0.0),
        ("atk.l", 0.0),
    ]);
    let ring = |settings: &[(&str, f64)]| {
        let mut player = Player::new(&base, knobs::imported(&base), 48_000.0);
        player.play(ONE_HIT, 3000, 64);
        player.knobs = knobs_of(&base, settings);
        let ring = &player.play(SILENT_HIT, 12_000, 64)[1200..];
        (pitch_hz(ring, 48_000.0, 50.0..280.0), rms_db(ring))
    };
    let (own_hz, own_db) = ring(&[]);
    // At equal energy a head's velocity is equal, so the acceleration that is heard follows the pitch.
    // A head of another size keeps as much amplitude as the two share area.
    for (setting, ratio, expected_db) in [
        (("b.tune", 1250.0 / 2.25), 1.0 / 1.5, -3.5),
        (("b.tune", 1250.0 * 2.25), 1.5, 0.0),
        (("size", 0.3048 * 1.5), 1.0 / 1.5, -7.0),
    ] {
        let (hz, db) = ring(&[setting]);
        assert!(
            cents(hz, own_hz * ratio).abs() < 5.0,
            "{setting:?}: {hz} Hz"
        );
        assert!(
            (db - own_db - expected_db).abs() < 1.0,
            "{setting:?}: {db} dB from {own_db}"
        );
    }
}

#[test]
fn the_voice_sleeps_once_it_is_inaudible_and_stays_silent() {
    let base = Document::default();
    let mut player = Player::new(&base, knobs::imported(&base), 48_000.0);
    let sound = player.play(ONE_HIT, 96_000, 64);
    let end = sound.iter().rposition(|&sample| sample != 0.0).unwrap();
    assert!(
        !player.voice.is_sounding() && (30_000..80_000).contains(&end),
        "{end}"
    );
    assert!(peak(&sound[end - 2000..]) < 5e-5);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn block_size_changes_no_sample(values in corner_knobs(), base in proptest::sample::select(vec![Document::default(), wide_drum(&[])]), gaps in proptest::collection::vec((0..3000_usize, 0.0..1.0), 1..6)) {
        let mut sample = 0;
        let hits = Vec::from_iter(gaps.into_iter().map(|(gap, velocity)| {
            sample += gap;
            TimedHit { sample, velocity }
        }));
        let [whole, single, odd] = [30_000, 1, 37].map(|block| Player::new(&base, values, 48_000.0).play(&hits, 30_000, block));
        prop_assert!(whole == single && whole == odd);
    }
}
