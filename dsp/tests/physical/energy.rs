//! The exact integrator's energy, and its handling of strikes and new documents.

use batterhead_dsp::physical::document::ContactModel;
use batterhead_dsp::physical::{Diagnostics, Document, ExactDrum};

use crate::common::{drum_with, fixture_drum};

/// The samples after the stick has left.
fn free_motion(document: &Document) -> Vec<Diagnostics> {
    let mut drum = ExactDrum::new(document).unwrap();
    drum.strike(1.0).unwrap();
    let contact = drum.pulse_samples();
    let samples = (0..contact + 4000)
        .map(|_| drum.tick())
        .skip(contact)
        .collect();
    assert_eq!(drum.diverged_steps(), 0);
    samples
}

fn drums() -> [Document; 5] {
    let [a, b, c, d] =
        ["default", "hertzian", "rotated-axes", "linear-uncoupled"].map(fixture_drum);
    [
        a,
        b,
        c,
        d,
        drum_with(&[("b.tune", 600.0), ("nlin", 2.0), ("depth", 0.05)]),
    ]
}

#[test]
fn with_no_losses_energy_is_conserved() {
    for mut document in drums() {
        for head in [&mut document.batter, &mut document.resonant] {
            (head.loss0_per_second, head.loss1_m_per_second) = (0.0, 0.0);
            (head.loss2_m2_per_second, head.radiation_loss_per_second) = (0.0, 0.0);
            head.mode_decay_corrections.clear();
        }
        document.cavity.loss_per_second = 0.0;
        let samples = free_motion(&document);
        let first_j = samples[0].total_energy_j();
        assert!(first_j > 1e-3);
        for sample in &samples {
            assert!(
                (sample.total_energy_j() / first_j - 1.0).abs() < 1e-9,
                "{sample:?}"
            );
        }
    }
}

#[test]
fn with_losses_energy_never_rises() {
    for document in drums() {
        assert!(
            free_motion(&document).is_sorted_by(|a, b| a.total_energy_j() > b.total_energy_j())
        );
    }
}

#[test]
fn the_diagnostics_agree_with_each_other() {
    let mut document = Document::default();
    document.cavity.loss_per_second = 0.0;
    let spring = ExactDrum::new(&document).unwrap().tables().air_modes()[0].stiffness_pa_per_m3;
    let samples = free_motion(&document);
    for pair in samples.windows(2) {
        let [before, after] = [pair[0], pair[1]];
        assert!((after.cavity_pressure_pa - spring * after.swept_volume_m3).abs() < 1e-6);
        for (before, after) in [
            (before.batter, after.batter),
            (before.resonant, after.resonant),
        ] {
            let travel_m = (before.velocity_m_per_s + after.velocity_m_per_s) / 2.0 / 48_000.0;
            assert!((after.displacement_m - before.displacement_m - travel_m).abs() < 1e-12);
        }
    }
    assert!(
        samples[..200]
            .iter()
            .any(|sample| sample.batter.tension_increase_n_per_m > 50.0)
    );
}

#[test]
fn a_step_takes_as_many_solves_as_the_stretching_needs() {
    let most_solves = |document: &Document, velocity| {
        let mut drum = ExactDrum::new(document).unwrap();
        drum.strike(velocity).unwrap();
        (0..2000)
            .map(|_| drum.tick().nonlinear_solves)
            .max()
            .unwrap()
    };
    let slack = drum_with(&[("size", 0.18), ("b.tune", 420.0), ("nlin", 1.9)]);
    assert_eq!(most_solves(&fixture_drum("linear-cavity"), 1.0), 0);
    assert_eq!(most_solves(&Document::default(), 0.01), 2);
    assert_eq!(most_solves(&Document::default(), 1.0), 4);
    assert_eq!(most_solves(&slack, 1.0), 8);
}

#[test]
fn a_pulse_carries_the_sticks_momentum() {
    let mut drum = ExactDrum::new(&Document::default()).unwrap();
    for _ in 0..40 {
        drum.strike(0.5).unwrap();
    }
    let impulse: f64 = (0..500)
        .map(|_| drum.tick().contact_force_n / 48_000.0)
        .sum();
    assert!((impulse - 40.0 * 0.015 * 3.0 * 0.5).abs() < 1e-12);
}

#[test]
fn a_refused_strike_changes_nothing() {
    let mut document = Document::default();
    document.strike.contact.model = ContactModel::Hertzian;
    let play = |disturb: &dyn Fn(&mut ExactDrum)| {
        let mut drum = ExactDrum::new(&document).unwrap();
        drum.strike(1.0).unwrap();
        let tick = |sample| {
            if sample == 100 {
                disturb(&mut drum);
            }
            drum.tick()
        };
        (0..1200).map(tick).collect::<Vec<_>>()
    };
    let undisturbed = play(&|_| {});
    let disturbed = play(&|drum| {
        assert!(
            [-0.1, 1.1, f64::NAN]
                .iter()
                .all(|&velocity| drum.strike(velocity).is_err())
        );
    });
    assert!(undisturbed == disturbed);
}
