//! What must hold for every model, as a host hears it.

use std::ops::Range;

use batterhead_dsp::kit::Retrigger;
use batterhead_dsp::model::Model;
use batterhead_host::{Action, Instance};
use batterhead_measure::level::{energy, peak};
use batterhead_measure::pitch::cents;
use batterhead_measure::spectrum::Spectrum;
use batterhead_measure::time::{largest_step, length_seconds, t60_seconds};

use crate::rig::*;

/// What is heard, and what every sample rate can carry.
const AUDIBLE_HZ: Range<f64> = 20.0..20_000.0;

fn instance_of(model: Model) -> Instance {
    instance_with(&state_of(&kit_of(model)))
}

fn decibels(power_ratio: f64) -> f64 {
    10.0 * power_ratio.log10()
}

/// A voice's sound, averaged over enough hits that its noise does not decide a comparison.
#[derive(Debug)]
struct Traits {
    level_db: f64,
    t60_seconds: f64,
    /// The strongest partial, of a voice in which that is the same from hit to hit.
    pitch_hz: Option<f64>,
}

fn traits_at(rate_hz: f64, plugin: &mut Instance, seconds: f64) -> Traits {
    /// Noise averages out with the length of all the hits together.
    const LISTENING_SECONDS: f64 = 4.0;
    let mut player = plugin.activate(rate_hz, BLOCK_FRAMES).unwrap();
    let count = ((LISTENING_SECONDS / seconds) as usize).max(3);
    let mut strike = |_| {
        let [left, _] = player
            .render(&[hit(KEY, 0.0)], (seconds * rate_hz) as usize)
            .unwrap()
            .swap_remove(0);
        player
            .play(
                &[Action::Choke { key: None }.at(0)],
                (0.05 * rate_hz) as usize,
                |_, _| (),
            )
            .unwrap();
        left
    };
    let hits = Vec::from_iter((0..count).map(&mut strike));
    plugin.deactivate(player);

    let spectra = Vec::from_iter(hits.iter().map(|hit| Spectrum::of_hit(hit, rate_hz)));
    let mean = |of: &dyn Fn(usize) -> f64| (0..count).map(of).sum::<f64>() / count as f64;
    let pitches = Vec::from_iter(spectra.iter().map(|spectrum| spectrum.peak_hz(AUDIBLE_HZ)));
    let pitch_hz = mean(&|index| pitches[index]);
    Traits {
        level_db: mean(&|index| spectra[index].band_db(AUDIBLE_HZ)),
        t60_seconds: mean(&|index| t60_seconds(&hits[index], rate_hz)),
        pitch_hz: pitches
            .iter()
            .all(|&hz| cents(hz, pitch_hz).abs() < 2.0)
            .then_some(pitch_hz),
    }
}

#[test]
fn pitch_decay_and_level_hold_from_44_to_192_khz() {
    let mut pitched = 0;
    for model in Model::all() {
        let mut plugin = instance_of(model);
        let seconds = length_seconds(&sound(&mut plugin, &[hit(KEY, 0.0)], 8.0), RATE_HZ, 70.0);
        let usual = traits_at(RATE_HZ, &mut plugin, seconds);
        for rate_hz in [44_100.0, 96_000.0, 192_000.0] {
            let other = traits_at(rate_hz, &mut plugin, seconds);
            let what = format!("{} at {rate_hz} Hz: {other:?}, not {usual:?}", model.id());
            assert!((other.level_db - usual.level_db).abs() < 0.5, "{what}");
            assert!(
                (other.t60_seconds / usual.t60_seconds - 1.0).abs() < 0.05,
                "{what}"
            );
            if let Some((hz, usual_hz)) = other.pitch_hz.zip(usual.pitch_hz) {
                assert!(cents(hz, usual_hz).abs() < 3.0, "{what}");
                pitched += 1;
            }
        }
    }
    assert!(
        pitched > Model::all().count(),
        "too few voices had their pitch compared"
    );
}

#[test]
fn level_rises_steadily_with_velocity() {
    /// A step above this would be heard as a jump between layers.
    const LARGEST_STEP_DB: f64 = 1.5;
    /// Below here one step of velocity is itself a large share of it.
    const SOFTEST_STEADY_VELOCITY: usize = 16;
    for model in Model::all() {
        let (name, mut plugin) = (model.id(), instance_of(model));
        let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
        let mut strike = |velocity| {
            player.reset();
            player
                .render(&[Action::note(KEY, velocity).at(0)], frames(0.1))
                .unwrap()[0][0]
                .clone()
        };
        let hits = Vec::from_iter((1..=127).map(&mut strike));
        assert!(peak(&hits[0]) > 0.0, "{name} is silent at velocity 1");
        for (pair, velocity) in hits.windows(2).zip(2..) {
            let step_db = decibels(energy(&pair[1]) / energy(&pair[0]));
            let is_steady = velocity < SOFTEST_STEADY_VELOCITY || step_db < LARGEST_STEP_DB;
            assert!(
                step_db > 0.0 && is_steady,
                "{name} steps by {step_db} dB at {velocity}"
            );
        }
    }
}

#[test]
fn a_ghost_note_is_well_below_an_accent_and_has_another_tone() {
    for model in Model::all() {
        let mut plugin = instance_of(model);
        let [ghost, accent] = [25, 127].map(|velocity| {
            let hit = sound(&mut plugin, &[Action::note(KEY, velocity).at(0)], 4.0);
            Spectrum::of_hit(&hit, RATE_HZ)
        });
        let rise_db = |band: Range<f64>| accent.band_db(band.clone()) - ghost.band_db(band);
        let middle_hz = 1.5 * ghost.centroid_hz();
        let (lows_db, highs_db) = (rise_db(0.0..middle_hz), rise_db(middle_hz..RATE_HZ / 2.0));
        let what = format!("{}: lows rise {lows_db} dB, highs {highs_db}", model.id());
        assert!(lows_db > 10.0 && (highs_db - lows_db).abs() > 0.5, "{what}");
    }
}

/// One note, `count` times over.
fn repeats(model: Model, retrigger: Retrigger, gap_frames: usize, count: usize) -> Vec<f32> {
    let mut kit = kit_of(model);
    kit.pads[0].retrigger = retrigger;
    let events =
        Vec::from_iter((0..count).map(|index| Action::note(KEY, 110).at(index * gap_frames)));
    sound(
        &mut instance_with(&state_of(&kit)),
        &events,
        (count * gap_frames) as f64 / RATE_HZ,
    )
}

fn kicks_and_drums() -> impl Iterator<Item = Model> {
    Model::all().filter(|&model| model == Model::Physical || model.id().starts_with("kick"))
}

/// From a blast beat to quarter notes, and none a whole number of a kick's cycles.
const GAPS_FRAMES: [usize; 5] = [1_511, 2_400, 3_331, 6_007, 20_011];

#[test]
fn two_hundred_kicks_that_cut_each_other_stay_within_half_a_decibel() {
    for model in kicks_and_drums() {
        for gap in GAPS_FRAMES {
            let roll = repeats(model, Retrigger::Cut, gap, 200);
            let levels = Vec::from_iter(roll.chunks(gap).map(|hit| decibels(energy(hit))));
            let spread = levels.iter().copied().fold(f64::MIN, f64::max)
                - levels.iter().copied().fold(f64::MAX, f64::min);
            assert!(
                spread < 0.5,
                "{} every {gap} samples: {spread} dB",
                model.id()
            );
        }
    }
}

#[test]
fn a_repeat_does_not_click_whether_it_cuts_or_rings_on() {
    for model in kicks_and_drums() {
        let own_step = largest_step(&repeats(model, Retrigger::Cut, frames(0.2), 1));
        for retrigger in [Retrigger::Cut, Retrigger::Ring] {
            for gap in GAPS_FRAMES {
                let step = largest_step(&repeats(model, retrigger, gap, 8));
                let what = format!("{} {retrigger:?} every {gap} samples", model.id());
                assert!(step < 2.0 * own_step, "{what}: {step} against {own_step}");
            }
        }
    }
}
