//! What follows the channels: the buses, the echo and the room, the view, the compressor, the
//! master and the ceiling.

use std::ops::Range;

use fearless_simd::Level;

use super::rig::Change;
use super::shared::Shared;
use super::strip::GLIDE_SECONDS;
use super::watch::{Look, Seen, Watch};
use crate::effects::{Compressor, Echo, limit};
use crate::kit::{Control, Kit, KitKnob, PAD_COUNT, Positions, Return, Values};
use crate::parts::chunk::Run;
use crate::parts::level::{add, gain_of, peak};
use crate::parts::places_of;
use crate::parts::ramp::Ramp;
use crate::room::Room;
use crate::sympathy::Sympathy;

/// The buses that [`Routing::Stems`] fills.
pub const STEM_COUNT: usize = PAD_COUNT + Return::ALL.len();

/// One stereo output. One with no samples is switched off.
#[derive(Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Bus<'a> {
    pub left: &'a mut [f32],
    pub right: &'a mut [f32],
}

impl Bus<'_> {
    pub(super) fn frames(&self) -> usize {
        self.left.len().min(self.right.len())
    }
}

/// Which bus each sound goes to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Routing {
    /// The output that the kit names.
    #[default]
    Outputs,
    /// A bus for each pad, and then each [`Return::stem`].
    Stems,
}

/// The part of the buses that one run fills.
pub(super) struct Window<'a, 'b> {
    buses: &'a mut [Bus<'b>],
    range: Range<usize>,
    /// A bit for each bus that has been given sound.
    used: u64,
}

impl<'a, 'b> Window<'a, 'b> {
    pub fn new(buses: &'a mut [Bus<'b>], range: Range<usize>) -> Self {
        Self {
            buses,
            range,
            used: 0,
        }
    }

    pub fn frames(&self) -> usize {
        self.range.len()
    }

    /// The two sides of an output or, if it is missing or switched off, of the first.
    #[inline(always)]
    pub fn sides(&mut self, output: usize) -> [&mut [f32]; 2] {
        let is_on = self.buses.get(output).is_some_and(|bus| bus.frames() > 0);
        let output = if is_on { output } else { 0 };
        self.used |= 1 << output;
        let Bus { left, right } = &mut self.buses[output];
        [
            &mut left[self.range.clone()],
            &mut right[self.range.clone()],
        ]
    }

    fn used(&self) -> impl Iterator<Item = usize> + use<> {
        places_of(self.used)
    }
}

pub(super) struct Outputs {
    rate_hz: f64,
    knobs: Values<KitKnob>,
    seen: Seen,
    watch: Watch<{ KitKnob::ALL.len() }>,
    pub echo: Echo,
    /// What the channels send to it.
    pub sent: [Run; 2],
    pub room: Room,
    /// What the overheads and the room pair give.
    pairs: [[Run; 2]; 2],
    pub sympathy: Sympathy,
    /// The share of each side that goes to the other: 1 in the audience's view.
    crossing: Ramp,
    compressor: Compressor,
    /// The master, with the compressor's own gain.
    gain: Ramp,
    gains: Run,
}

impl Outputs {
    pub fn new(simd: Level, rate_hz: f64) -> Self {
        Self {
            rate_hz,
            knobs: Values::default(),
            seen: Seen::default(),
            watch: Watch::default(),
            echo: Echo::new(simd, rate_hz),
            sent: [Run::SILENCE; 2],
            room: Room::new(simd, rate_hz),
            pairs: [[Run::SILENCE; 2]; 2],
            sympathy: Sympathy::new(simd, rate_hz),
            crossing: Ramp::default(),
            compressor: Compressor::default(),
            gain: Ramp::default(),
            gains: Run::SILENCE,
        }
    }

    pub fn gain(&self) -> f32 {
        self.gain.value()
    }

    /// Whether the overheads or the room pair are on.
    pub fn is_miked(&self) -> bool {
        let is_on = |knob: KitKnob| self.knobs[knob] > knob.knob().min;
        is_on(KitKnob::Overheads) || is_on(KitKnob::Room)
    }

    /// Whether more will be heard with every channel gone.
    pub fn is_awake(&self) -> bool {
        self.echo.is_awake() || self.room.is_awake() || self.sympathy.is_awake()
    }

    /// Fades out the room and the drums' sympathy, as all voices are choked.
    pub fn hush(&mut self) {
        self.room.hush();
        self.sympathy.hush();
    }

    /// Falls silent at once.
    pub fn reset(&mut self) {
        self.echo.sleep();
        self.room.reset();
        self.sympathy.reset();
    }

    pub fn change_kit(&mut self, change: Change) {
        (self.seen, self.watch) = Default::default();
        if change == Change::Replacement {
            self.room.hold();
        }
    }

    /// Glides to the controls, unless `is_stale` says that what was read is meant for the next kit.
    pub fn follow(
        &mut self,
        kit: &Kit,
        positions: &impl Positions,
        look: Look,
        is_stale: impl Fn() -> bool,
    ) {
        if !self.seen.catch_up(positions, look) {
            return;
        }
        let count = if look == Look::Everything {
            KitKnob::ALL.len()
        } else {
            1
        };
        let mut any_moved = false;
        for &knob in &KitKnob::ALL[..count] {
            let control = Control::Kit(knob);
            if self.watch.has_moved(knob as usize, control, positions) {
                let value = kit.value_in(control, positions).filter(|_| !is_stale());
                self.knobs[knob] = value.unwrap_or(self.knobs[knob]);
                any_moved = true;
            }
        }
        if any_moved {
            self.room.follow(&self.knobs);
            self.sympathy.set_amount(self.knobs[KitKnob::Sympathy]);
            self.aim((GLIDE_SECONDS * self.rate_hz) as u32);
        }
    }

    /// Jumps to the controls, for the first hit after a silence.
    pub fn settle(&mut self) {
        self.compressor.reset();
        self.aim(0);
    }

    /// Jumps to a master that has risen, and returns the gain that makes up for it.
    pub fn take_rise(&mut self) -> Option<f32> {
        let (now, target) = (self.gain.value(), self.gain.target());
        (target > now).then(|| {
            self.gain = Ramp::settled(target);
            self.echo.scale(now / target);
            self.room.scale(now / target);
            now / target
        })
    }

    /// Wakes the echo, keeps it in time or puts it to sleep. It sleeps only on the engine's grid.
    pub fn tend_echo(&mut self, is_fed: bool, tempo_bpm: f64, look: Look) {
        let is_awake = self.echo.is_awake();
        if is_awake && look == Look::Everything && !is_fed && self.echo.is_spent() {
            self.echo.sleep();
        } else if is_awake && look == Look::Everything || is_fed && !is_awake {
            self.echo.follow(&self.knobs, tempo_bpm);
        }
    }

    /// Adds the echo and the microphones to what the channels have left on the buses. The window
    /// begins at `start` in the run.
    #[inline(always)]
    pub fn add_returns(
        &mut self,
        window: &mut Window<'_, '_>,
        start: usize,
        [echo, overheads, room]: [usize; Return::ALL.len()],
        shared: &Shared,
    ) {
        let frames = window.frames();
        if self.echo.is_awake() {
            let [left, right] = self.sent.each_mut().map(|side| &mut side.0[..frames]);
            self.echo.process(left, right);
            for (repeats, side) in [left, right].into_iter().zip(window.sides(echo)) {
                add(repeats, side);
                repeats.fill(0.0);
            }
        }
        if self.room.is_awake() {
            self.room.process(start..start + frames, &mut self.pairs);
            for (pair, bus) in [overheads, room].into_iter().enumerate() {
                for (heard, side) in self.pairs[pair].iter().zip(window.sides(bus)) {
                    let heard = &heard.0[start..start + frames];
                    shared.microphones[pair].raise(peak(heard) * self.gain.value());
                    add(heard, side);
                }
            }
        }
    }

    /// Takes every bus through the view, the compressor, the master and the ceiling.
    #[inline(always)]
    pub fn finish(&mut self, window: &mut Window<'_, '_>, shared: &Shared) {
        let frames = window.frames();
        self.turn_round(window);
        let gains = &mut self.gains.0[..frames];
        let is_steady = self.compressor.is_idle() && self.gain.is_settled();
        if !self.compressor.is_idle() {
            // The send has just been emptied, and is again afterwards.
            let [left, right] = self.sent.each_mut().map(|side| &mut side.0[..frames]);
            for output in window.used() {
                let [more_left, more_right] = window.sides(output);
                add(more_left, left);
                add(more_right, right);
            }
            for (gain, (left, right)) in gains.iter_mut().zip(left.iter_mut().zip(right)) {
                *gain = std::mem::take(left).abs().max(std::mem::take(right).abs());
            }
            shared.reduction.raise(self.compressor.gains(gains));
        } else if !is_steady {
            gains.fill(1.0);
        }
        if !is_steady {
            self.gain.scale(gains);
        }
        for output in window.used() {
            for side in window.sides(output) {
                if is_steady {
                    self.gain.scale(side);
                } else {
                    side.iter_mut()
                        .zip(&*gains)
                        .for_each(|(sample, gain)| *sample *= gain);
                }
                shared.output_peak.raise(limit(side));
            }
        }
    }

    fn turn_round(&mut self, window: &mut Window<'_, '_>) {
        if self.crossing.is_settled_at(0.0) {
            return;
        }
        let shares = &mut self.gains.0[..window.frames()];
        shares.fill(1.0);
        self.crossing.scale(shares);
        for output in window.used() {
            let [left, right] = window.sides(output);
            for ((left, right), share) in left.iter_mut().zip(right).zip(&*shares) {
                let kept = 1.0 - share;
                (*left, *right) = (*left * kept + *right * share, *right * kept + *left * share);
            }
        }
    }

    fn aim(&mut self, samples: u32) {
        (self.crossing).glide_to(self.knobs[KitKnob::View] as f32, samples);
        let raised = self.compressor.follow(&self.knobs, self.rate_hz, samples);
        (self.gain).glide_to(raised * gain_of(self.knobs[KitKnob::Master]), samples);
    }
}
