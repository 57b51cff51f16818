//! Every knob and macro, swept over every factory pad.
//!
//! A steep stretch of a knob shrinks with the step, and a jump does not. So the sweep takes coarse
//! steps, and halves the largest until its ends are neighbours. It also steps off each place where
//! a knob may be treated specially: its ends, its default and the kit's own value.

use std::collections::HashSet;
use std::f64::consts::TAU;

use batterhead_dsp::engine::Event;
use batterhead_dsp::kit::factory::KITS;
use batterhead_dsp::kit::{Control, Kit, PadKnob, Positions, Source};
use batterhead_dsp::knob::Curve;
use batterhead_dsp::machines::Machine;

use crate::bench::{Bench, RATE_HZ};

const COARSE_STEPS: u8 = 4;
/// Neighbouring positions are this far apart: about a cent of the widest tuning knob.
const NEIGHBOURS: f32 = 1.0 / 4096.0;
const MOST_STEP_DB: f64 = 0.5;
const MOST_STEP_CENTS: f64 = 20.0;

/// Wires rattle and modes meet noise differently after any change at all. So a step that looks too large is measured
/// again, over this many hits of nearly the same strength, each with its own noise.
const SECOND_LOOK_HITS: u8 = 100;

const HIT_SECONDS: f64 = 0.06;
/// A sound is measured over a floor 30 dB under the pad's own, where any change is a large ratio.
const FLOOR_SHARE: f64 = 1e-3;
/// Pitch is read below this multiple of the pad's own, clear of wires and noise.
const PITCH_BAND: f64 = 2.0;

/// The energy of a hit, that of its lowest partials, and that of their slope. The ratio of the last
/// two is a mean frequency, which unlike the strongest partial cannot hop.
#[derive(Clone, Copy, Default)]
struct Energies {
    whole: f64,
    low: f64,
    slope: f64,
}

impl Energies {
    /// A sound with no pitch is read whole.
    fn of(sides: &[Vec<f32>], pitch_hz: Option<f64>) -> Self {
        let pull = pitch_hz.map_or(1.0, |hz| (TAU * PITCH_BAND * hz / RATE_HZ).min(1.0));
        let (mut energies, share) = (Self::default(), 1.0 / sides.len() as f64);
        for side in sides {
            let mut stages = [0.0; 3];
            for sample in side.iter().copied().map(f64::from) {
                let before = stages[2];
                let low = stages.iter_mut().fold(sample, |input, stage| {
                    *stage += pull * (input - *stage);
                    *stage
                });
                energies.whole += share * sample * sample;
                energies.low += share * low * low;
                energies.slope += share * (low - before).powi(2);
            }
        }
        energies
    }

    fn reading(self, own: Self, position: f32) -> Reading {
        let floored = |energy: fn(Self) -> f64| energy(self) + FLOOR_SHARE * energy(own);
        Reading {
            position,
            db: 10.0 * floored(|it| it.whole).log10(),
            cents: 600.0 * (floored(|it| it.slope) / floored(|it| it.low)).log2(),
        }
    }
}

#[derive(Clone, Copy)]
struct Reading {
    position: f32,
    db: f64,
    cents: f64,
}

/// A step, as a multiple of what neighbours may differ by.
fn size([from, to]: [Reading; 2]) -> f64 {
    let shares = [
        (to.db - from.db) / MOST_STEP_DB,
        (to.cents - from.cents) / MOST_STEP_CENTS,
    ];
    shares
        .map(f64::abs)
        .into_iter()
        .max_by(f64::total_cmp)
        .unwrap()
}

fn largest(steps: impl IntoIterator<Item = [Reading; 2]>) -> [Reading; 2] {
    steps
        .into_iter()
        .max_by(|&a, &b| size(a).total_cmp(&size(b)))
        .unwrap()
}

/// The largest step between neighbours that the search finds.
fn sweep(special: &[f32], mut read: impl FnMut(f32) -> Reading) -> [Reading; 2] {
    let grid = (0..=COARSE_STEPS).map(|step| f32::from(step) / f32::from(COARSE_STEPS));
    let beside = special
        .iter()
        .flat_map(|at| [at - NEIGHBOURS, *at, at + NEIGHBOURS]);
    let mut positions = Vec::from_iter(grid.chain(beside).map(|at| at.clamp(0.0, 1.0)));
    positions.sort_by(f32::total_cmp);
    positions.dedup();
    let readings = Vec::from_iter(positions.into_iter().map(&mut read));
    let steps = readings.windows(2).map(|pair| [pair[0], pair[1]]);
    let are_neighbours = |[from, to]: &[Reading; 2]| to.position - from.position < 1.5 * NEIGHBOURS;
    let (fine, coarse): (Vec<_>, Vec<_>) = steps.partition(are_neighbours);
    let mut step = largest(coarse);
    while !are_neighbours(&step) && size(step) > 1.0 {
        let middle = read((step[0].position + step[1].position) / 2.0);
        step = largest([[step[0], middle], [middle, step[1]]]);
    }
    largest(fine.into_iter().chain([step]))
}

/// What a control's sweep of a pad depends on, so that equal ones are done once. `None` if the
/// control does not reach the pad.
fn identity(kit: &Kit, index: usize, control: Control) -> Option<String> {
    let pad = &kit.pads[index];
    let sound = pad.sound.as_ref()?;
    match control {
        Control::Pad { pad: at, role } if at == index => Some(format!("{role:?} {sound:?}")),
        Control::Channel {
            pad: at,
            knob: PadKnob::Pitch,
        } if at == index => Some(format!("{sound:?}")),
        Control::Channel { pad: at, knob } if at == index => {
            Some(format!("{knob:?} {:?}", sound.model()))
        }
        Control::Macro(which) => {
            let targets = Vec::from_iter(pad.macro_targets.iter().filter(|it| it.source == which));
            (!targets.is_empty()).then(|| format!("{targets:?} {:?} {sound:?}", pad.knobs))
        }
        _ => None,
    }
}

#[test]
fn no_control_makes_a_factory_pad_jump_in_level_or_pitch() {
    let (mut swept, mut jumps) = (HashSet::new(), Vec::new());
    for kit in KITS.iter().map(|factory| factory.kit()) {
        let mut bench = Bench::new(&kit);
        for pad in (0..kit.pads.len()).filter(|&pad| kit.pads[pad].sound.is_some()) {
            let note = kit.pads[pad].own_trigger();
            let pitch_hz = kit.heard(pad, &note).unwrap().pitch_hz();
            let mut play = |control, position, hits: u8| {
                bench.positions.set(control, position);
                let sides = Vec::from_iter((0..hits).flat_map(|hit| {
                    if hit == 0 {
                        bench.engine.handle(Event::Reset);
                    } else {
                        bench.hush();
                    }
                    bench.hit(pad, 0.8 + 1e-3 * f32::from(hit), HIT_SECONDS)
                }));
                bench.positions.set(control, kit.position(control));
                Energies::of(&sides, pitch_hz)
            };
            let own = play(Control::MASTER, kit.position(Control::MASTER), 1);
            assert!(own.whole > 0.0, "{} {} is silent", kit.name, pad + 1);
            for control in Control::all() {
                let Some(knob) = kit.knob(control) else {
                    continue;
                };
                // The mesh's size counts whole junctions.
                let is_mesh = kit.pads[pad]
                    .sound
                    .as_ref()
                    .is_some_and(|it| it.source == Source::Machine(Machine::Mesh));
                let is_switch =
                    matches!(knob.curve, Curve::Steps(_)) || (is_mesh && knob.id == "size");
                if is_switch || !identity(&kit, pad, control).is_some_and(|it| swept.insert(it)) {
                    continue;
                }
                let special = [
                    0.0,
                    1.0,
                    kit.position(control),
                    knob.position_of(knob.default) as f32,
                ];
                let mut read =
                    |position, hits| play(control, position, hits).reading(own, position);
                let mut step = sweep(&special, |position| read(position, 1));
                if size(step) > 1.0 {
                    step = step.map(|end| read(end.position, SECOND_LOOK_HITS));
                }
                let [from, to] = step;
                if size(step) > 1.0 || size(step).is_nan() {
                    jumps.push(format!(
                        "{} pad {} ({}), {} ({}) at {:.4}: {:+.2} dB, {:+.0} cents",
                        kit.name,
                        pad + 1,
                        kit.pads[pad].name,
                        control.name(),
                        knob.id,
                        from.position,
                        to.db - from.db,
                        to.cents - from.cents
                    ));
                }
            }
        }
    }
    println!("{} sweeps", swept.len());
    assert!(
        swept.len() > 1000 && jumps.is_empty(),
        "{}",
        jumps.join("\n")
    );
}

#[test]
fn the_sweep_finds_a_jump_and_passes_a_steep_slope() {
    let with_jump = |jump_cents: f64| {
        size(sweep(&[0.0], |position| Reading {
            position,
            db: 0.0,
            cents: 4800.0 * f64::from(position) + jump_cents * f64::from(position > 0.3),
        }))
    };
    assert!(with_jump(0.0) <= 1.0 && with_jump(25.0) > 1.0);
}
