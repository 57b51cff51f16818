//! What follows the channels: the buses, the echo's return, the compressor, the master and the
//! ceiling.

use std::ops::Range;

use fearless_simd::Level;

use super::overrides::{Look, Watch};
use super::shared::Shared;
use super::strip::GLIDE_SECONDS;
use crate::effects::{Compressor, Echo, limit};
use crate::kit::{Control, Kit, KitKnob, PAD_COUNT, Positions, Values};
use crate::parts::level::gain_of;
use crate::parts::ramp::Ramp;

/// The most samples that are rendered at a time, and the grid on which knobs are looked at.
pub(super) const RUN: usize = 256;

/// With [`Routing::Stems`], the echo's bus.
pub const ECHO_STEM: usize = PAD_COUNT;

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
    /// A bus for each pad, and then [`ECHO_STEM`].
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

    fn each_used(&mut self, mut visit: impl FnMut([&mut [f32]; 2])) {
        let mut left = self.used;
        while left != 0 {
            visit(self.sides(left.trailing_zeros() as usize));
            left &= left - 1;
        }
    }
}

pub(super) struct Outputs {
    rate_hz: f64,
    knobs: Values<KitKnob>,
    watch: Watch<{ KitKnob::ALL.len() }>,
    pub echo: Echo,
    /// What the channels send to it.
    pub sent: [[f32; RUN]; 2],
    compressor: Compressor,
    /// The master, with the compressor's own gain.
    gain: Ramp,
    gains: [f32; RUN],
}

impl Outputs {
    pub fn new(simd: Level, rate_hz: f64) -> Self {
        Self {
            rate_hz,
            knobs: Values::default(),
            watch: Watch::default(),
            echo: Echo::new(simd, rate_hz),
            sent: [[0.0; RUN]; 2],
            compressor: Compressor::default(),
            gain: Ramp::default(),
            gains: [0.0; RUN],
        }
    }

    pub fn gain(&self) -> f32 {
        self.gain.value()
    }

    pub fn change_kit(&mut self) {
        self.watch = Watch::default();
    }

    /// Glides to the controls, unless `is_stale` says that what was read is meant for the next kit.
    pub fn follow(
        &mut self,
        kit: &Kit,
        positions: &impl Positions,
        look: Look,
        is_stale: impl Fn() -> bool,
    ) {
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

    /// Adds the echo to what the channels have left on the buses, and finishes them.
    pub fn finish(&mut self, window: &mut Window<'_, '_>, echo_output: usize, shared: &Shared) {
        let frames = window.frames();
        if self.echo.is_awake() {
            let [left, right] = self.sent.each_mut().map(|side| &mut side[..frames]);
            self.echo.process(left, right);
            for (repeats, side) in [left, right].into_iter().zip(window.sides(echo_output)) {
                Ramp::settled(1.0).mix(repeats, side);
                repeats.fill(0.0);
            }
        }
        let gains = &mut self.gains[..frames];
        let is_steady = self.compressor.is_idle() && self.gain.is_settled();
        if !self.compressor.is_idle() {
            // The send has just been emptied, and is again afterwards.
            let [left, right] = self.sent.each_mut().map(|side| &mut side[..frames]);
            window.each_used(|[more_left, more_right]| {
                Ramp::settled(1.0).mix(more_left, left);
                Ramp::settled(1.0).mix(more_right, right);
            });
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
        window.each_used(|sides| {
            for side in sides {
                if is_steady {
                    self.gain.scale(side);
                } else {
                    side.iter_mut()
                        .zip(&*gains)
                        .for_each(|(sample, gain)| *sample *= gain);
                }
                shared.output_peak.raise(limit(side));
            }
        });
    }

    fn aim(&mut self, samples: u32) {
        let raised = self.compressor.follow(&self.knobs, self.rate_hz, samples);
        (self.gain).glide_to(raised * gain_of(self.knobs[KitKnob::Master]), samples);
    }
}
