//! On every factory kit, the macros do what they say.

use std::collections::BTreeMap;

use batterhead_dsp::engine::Event;
use batterhead_dsp::kit::{Control, Kit, KitKnob, Macro, PadKnob};
use batterhead_measure::level::{energy, peak, residual_db, rms_db};
use batterhead_measure::pitch::{cents, pitch_hz};
use batterhead_measure::spectrum::Spectrum;
use batterhead_measure::time::length_seconds;

use crate::factory_pads::kits_with_new_pads;
use crate::stage::{RATE_HZ, Stage, during, heard_pad};

/// Every pad of every kit by itself, dry, and named for a message.
fn pads() -> impl Iterator<Item = (String, Kit)> {
    kits_with_new_pads().flat_map(|(known, places)| {
        places.into_iter().map(move |place| {
            let mut pad = known.pads[place].clone();
            let (name, mut kit) = (format!("{} {}", known.name, pad.name), Kit::default());
            (kit.name, pad.knobs[PadKnob::Echo]) = (known.name.clone(), 0.0);
            (kit.pads[0], kit.knobs[KitKnob::Master]) = (pad, -18.0);
            (name, kit)
        })
    })
}

/// The pad's plainest note. A gated one is let go after a moment.
fn played(kit: &Kit, which: Macro, percent: f64, seconds: f64) -> Vec<f32> {
    let (mut stage, key) = (
        Stage::new(kit),
        kit.pads[0].own_trigger().note.general_midi_key(),
    );
    stage
        .turn(Control::Macro(which), percent)
        .send(Event::note(9, key, 100))
        .wait(0.25);
    stage
        .send(Event::NoteOff { channel: 9, key })
        .wait(seconds - 0.25)
        .left()
        .to_vec()
}

/// Asserts that a measure rises from −50 % to 0, and again to 50 %: by `step` on average over each
/// kit, and on every pad by something.
fn assert_rises(which: Macro, seconds: f64, step: f64, measure: impl Fn(&[f32]) -> f64) {
    let mut kits = BTreeMap::<String, Vec<[f64; 2]>>::new();
    for (name, kit) in pads() {
        let [low, usual, high] =
            [-50.0, 0.0, 50.0].map(|percent| measure(&played(&kit, which, percent, seconds)));
        assert!(
            low < usual && usual < high,
            "{name}: {low}, {usual}, {high}"
        );
        kits.entry(kit.name)
            .or_default()
            .push([usual - low, high - usual]);
    }
    for (name, rises) in kits {
        let means =
            [0, 1].map(|half| rises.iter().map(|it| it[half]).sum::<f64>() / rises.len() as f64);
        assert!(means.iter().all(|&mean| mean > step), "{name}: {means:?}");
    }
}

#[test]
fn tune_moves_every_pad_both_ways() {
    for (name, mut kit) in pads() {
        let pitches = [-50.0, 0.0, 50.0].map(|percent| {
            kit.macros[Macro::Tune] = percent;
            heard_pad(&kit, 0).channel[PadKnob::Pitch]
        });
        assert!(
            pitches.is_sorted_by(|low, high| low + 2.9 < *high),
            "{name}: {pitches:?}"
        );
        kit.macros[Macro::Tune] = 0.0;
        let usual = played(&kit, Macro::Tune, 0.0, 0.25);
        for percent in [-50.0, 50.0] {
            assert!(
                residual_db(&usual, &played(&kit, Macro::Tune, percent, 0.25)) > -10.0,
                "{name}"
            );
        }
    }
}

#[test]
fn decay_lengthens_and_shortens_every_pad() {
    // The logarithm of the time at which the sound is centred, so 0.08 is about 8 %.
    assert_rises(Macro::Decay, 2.0, 0.08, |samples| {
        let sizes = samples.iter().map(|sample| f64::from(sample.abs()));
        let moment: f64 = (sizes.clone().zip(0..))
            .map(|(size, at)| size * f64::from(at))
            .sum();
        (moment / sizes.sum::<f64>()).ln()
    });
}

#[test]
fn tone_brightens_and_darkens_every_pad() {
    assert_rises(Macro::Tone, 0.25, 0.02, |samples| {
        Spectrum::of_hit(samples, RATE_HZ).centroid_hz().ln()
    });
}

#[test]
fn punch_hardens_and_softens_every_attack() {
    assert_rises(Macro::Punch, 0.25, 1.0, |samples| {
        10.0 * (energy(during(samples, 0.0, 0.008)) / energy(during(samples, 0.008, 0.25))).log10()
    });
}

#[test]
fn drive_dirties_every_pad_at_its_own_level() {
    for (name, kit) in pads() {
        let [clean, driven] = [0.0, 100.0].map(|percent| played(&kit, Macro::Drive, percent, 0.25));
        let crest_db = |samples: &[f32]| 20.0 * f64::from(peak(samples)).log10() - rms_db(samples);
        let centroid = |samples: &[f32]| Spectrum::of_hit(samples, RATE_HZ).centroid_hz();
        let flatter_db = crest_db(&clean) - crest_db(&driven);
        let brighter = (centroid(&driven) / centroid(&clean)).ln();
        let louder_db = rms_db(&driven) - rms_db(&clean);
        assert!(
            flatter_db > 0.5 || brighter.abs() > 0.02,
            "{name} is {flatter_db} dB flatter and {brighter} brighter"
        );
        assert!(louder_db.abs() < 1.5, "{name} is {louder_db} dB louder");
    }
}

#[test]
fn neither_punch_nor_drive_detunes_a_kick_or_the_bass() {
    for (name, kit) in pads().filter(|(name, _)| {
        name.starts_with("tr") && name.ends_with("Kick") || name.ends_with("Bass")
    }) {
        let hz = |which, percent| {
            pitch_hz(
                during(&played(&kit, which, percent, 0.25), 0.0, 0.12),
                RATE_HZ,
                30.0..120.0,
            )
        };
        let settled = |which, percent| {
            pitch_hz(
                during(&played(&kit, which, percent, 0.25), 0.06, 0.25),
                RATE_HZ,
                30.0..120.0,
            )
        };
        for which in [Macro::Punch, Macro::Drive] {
            let error = cents(settled(which, 100.0), settled(which, 0.0));
            assert!(error.abs() < 15.0, "{name} {which:?}: {error} cents");
        }
        if name.ends_with("Bass") {
            let error = cents(hz(Macro::Drive, 100.0), 55.0);
            assert!(error.abs() < 15.0, "it starts {error} cents sharp");
        }
    }
}

#[test]
fn damping_opens_and_muffles_the_acoustic_drums() {
    for (name, kit) in
        pads().filter(|(_, kit)| kit.pads[0].sound.as_ref().unwrap().exported().is_some())
    {
        let lengths = [-50.0, 0.0, 50.0].map(|percent| {
            length_seconds(&played(&kit, Macro::Damping, percent, 4.0), RATE_HZ, 35.0)
        });
        assert!(
            lengths.is_sorted_by(|long, short| *long > 1.04 * short),
            "{name}: {lengths:?}"
        );
    }
}
