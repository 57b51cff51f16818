//! Plays a body a hop at a time, counted from its latest hit.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::bands::{BANDS, below};
use super::contact::Contact;
use super::energy::{Energy, towards};
use super::facet::Facet;
use super::kinds::{gain_at, velocity_for};
use super::layout::crowd_noise_share;
use super::modes::{Arrival, Modes};
use super::noise::NoiseShaper;
use super::prepared::PreparedBody;
use super::ring::Ring;
use super::shading::Shading;
use crate::hit::{HELD_OCTAVES, Hit, Width};
use crate::machines::circuit::Stroke;
use crate::parts::chunk::Chunk;
use crate::parts::envelope::smooth_step;
use crate::parts::level::add;
use crate::parts::noise::draw;
use crate::parts::portable::Portable;
use crate::parts::spectral::{self, Correlation, Frames, Sides, Spectrum, energy};

/// The time in which a hit's modes come in, and take over from those that rang.
const RISE_SECONDS: f64 = 0.0015;

/// The furthest that a key may transpose a body: three octaves.
const MOST_KEY: f64 = 8.0;

/// The most that a band's flutter can be in a file, as a variance.
const MOST_FLUTTER: f32 = 4.0;

/// The stick takes away what a hit would add beyond this many of the hardest, so a roll levels off.
const MOST_STROKES: f32 = 1.45;

/// The share of the ring that the hardest stroke takes away while it is in touch.
const STICK_LOSS: f32 = 0.35;

/// It has ended 70 dB below its loudest, or at −90 dBFS.
const ENDED_SHARE: f32 = 1e-7;
const SILENT_POWER: f32 = 1e-9;

/// The modes of a band at either end are left out once it is 60 dB below the whole, or 10 dB below
/// the level at which that ends. A low tone does not mask the top, so noise stands in for them there.
const MASKED_SHARE: f32 = 1e-6;
const BAND_ENDED_SHARE: f32 = 0.1;

/// No ring goes on for longer.
const LONGEST_SECONDS: f32 = 7.9;

/// A stroke that is over in a few milliseconds holds too few cycles to be as loud each time, so its
/// first hop is corrected by up to this factor. That is done as far as it lies above this frequency,
/// below which a hop is too short to tell.
const MOST_CORRECTION: f32 = 1.5;
const CORRECTED_HZ: f32 = 600.0;

/// Plays any body, within ±1. Only [`Self::new`] allocates.
pub struct BodyVoice {
    simd: Level,
    rate_hz: f64,
    frames: Frames,
    modes: Modes,
    contact: Contact,
    shaper: NoiseShaper,
    stereo: Correlation,
    /// `None` once no more frames will come.
    ring: Option<Ring>,
    /// The present hop, of which `played` samples are over, and what the next has so far.
    ready: Sides,
    played: usize,
    pending: Sides,
    /// How it would have gone on without the latest hit.
    leaving: Sides,
}

impl BodyVoice {
    /// A silent voice.
    pub fn new(rate_hz: f64) -> Self {
        spectral::make_tables();
        crowd_noise_share();
        let frames = Frames::new(rate_hz);
        Self {
            simd: Level::new(),
            rate_hz,
            modes: Modes::new(),
            contact: Contact::new(frames.hop(), rate_hz),
            shaper: NoiseShaper::SILENCE,
            stereo: Correlation::SILENCE,
            ring: None,
            ready: Sides::new(frames.hop()),
            played: frames.hop(),
            pending: Sides::new(frames.hop()),
            leaving: Sides::new((RISE_SECONDS * rate_hz) as usize),
            frames,
        }
    }

    /// Adds a hit to whatever is ringing.
    pub fn strike(&mut self, body: &PreparedBody, hit: &Hit<'_>) {
        self.strike_shaded(body, hit, None);
    }

    pub(crate) fn strike_shaded(
        &mut self,
        body: &PreparedBody,
        hit: &Hit<'_>,
        shading: Option<&Shading>,
    ) {
        let stroke = Stroke::new(body.kind.knobs(), hit, self.rate_hz);
        if stroke.velocity > 0.0 {
            self.add_stroke(body, &stroke, shading);
        }
    }

    /// Overwrites `mid` with the next samples, and `side` too if the body is in stereo.
    pub fn render(&mut self, mid: &mut [f32], side: &mut [f32]) -> Width {
        let mut done = 0;
        while done < mid.len() {
            let Some(taken) = self.take(mid.len() - done) else {
                mid[done..].fill(0.0);
                side[done..].fill(0.0);
                break;
            };
            for (out, ready) in [&mut *mid, &mut *side]
                .into_iter()
                .zip(self.ready.of(self.stereo.width))
            {
                out[done..][..taken.len()].copy_from_slice(&ready[taken.clone()]);
            }
            done += taken.len();
        }
        self.stereo.width
    }

    /// Makes what rings last so many octaves longer than it did at the hit, as a hi-hat's pedal does.
    pub fn lengthen(&mut self, octaves: f32) {
        self.ring.iter_mut().for_each(|ring| ring.lengthen(octaves));
    }

    /// Closes a hand on it.
    pub fn grab(&mut self) {
        self.ring.iter_mut().for_each(|ring| ring.is_grabbed = true);
    }

    /// False only once every later sample is exactly 0.
    pub fn is_sounding(&self) -> bool {
        self.ring.is_some() || self.played < self.ready.length()
    }

    /// Falls silent at once.
    pub fn reset(&mut self) {
        self.end();
        (self.played, self.stereo.width) = (self.ready.length(), Width::Mono);
    }

    fn end(&mut self) {
        self.ring = None;
        self.modes.silence();
        self.contact.silence();
    }

    /// Where up to `most` of the next samples are in `ready`, unless it has ended.
    fn take(&mut self, most: usize) -> Option<Range<usize>> {
        if self.played == self.ready.length() {
            self.ring.as_ref()?;
            self.next_hop(Hop::Later);
        }
        let start = self.played;
        self.played = self.ready.length().min(start + most);
        Some(start..self.played)
    }

    /// Fills `leaving`, and returns how many hops the modes are then ahead of its start.
    fn leave(&mut self) -> f32 {
        let mut leaving = std::mem::take(&mut self.leaving);
        leaving.clear();
        let [mid, side] = &mut leaving.0;
        self.render(mid, side);
        self.leaving = leaving;
        (self.ready.length() - self.played + self.leaving.length()) as f32
            / self.ready.length() as f32
    }

    fn add_stroke(&mut self, body: &PreparedBody, stroke: &Stroke, shading: Option<&Shading>) {
        let hop = if self.is_sounding() {
            Hop::FirstOnRing
        } else {
            Hop::FirstFromRest
        };
        if hop == Hop::FirstFromRest {
            self.stereo.width = Width::Mono;
        }
        let hops_back = self.leave();
        if let Some(ring) = &mut self.ring {
            // Where the hop after this one has been made too, it is near enough to this one's start.
            let seconds = (1.0 - hops_back).max(0.0) * self.frames.hop_seconds();
            ring.energy = ring.earlier;
            ring.energy.step(seconds, &ring.damping(0.0));
        }
        dispatch!(self.simd, simd => self.start_ring(simd, body, stroke, shading, hops_back));
        self.frame(Frame::First);
        self.next_hop(hop);
    }

    #[inline(always)]
    fn start_ring<S: Simd>(
        &mut self,
        simd: S,
        body: &PreparedBody,
        stroke: &Stroke,
        shading: Option<&Shading>,
        hops_back: f32,
    ) {
        let old = self.ring.take();
        let mut key = stroke.transposition.clamp(MOST_KEY.recip(), MOST_KEY);
        let (mut energy, gain) = (Energy::AT_REST, gain_at(stroke.velocity).powi(2) as f32);
        let mut stirred = gain;
        if let Some(old) = &old {
            if (key / old.key).log2().abs() < HELD_OCTAVES {
                key = old.key;
            }
            energy = old.energy;
            energy.absorb(&old.damping(0.0));
            stirred += energy.stored().sum() / old.full_power;
        }
        let mut manner = body.manner(&stroke.knobs, stroke.velocity, key);
        manner.agitation = velocity_for(f64::from(stirred.min(1.0)).sqrt());
        let mut excitation = body.excitation(&manner, stroke.seed);
        if let Some(shading) = shading {
            shading.apply(&mut excitation);
        }
        let spans = excitation.shape.spans;
        excitation
            .shape
            .scale(spans.share_below(self.frames.top_hz()));
        let facets = &excitation.shape.facets;

        let power: f32 = Facet::LEVELS[1..]
            .iter()
            .map(|facet| facets[*facet].sum())
            .sum();
        let full_power = (power / gain.max(f32::MIN_POSITIVE)).max(SILENT_POWER);
        // A light tap on one zone takes nothing from a hard hit on another.
        let full_power = old.as_ref().map_or(full_power, |old| {
            old.full_power + (full_power - old.full_power) * gain / stirred
        });
        energy.scale(Chunk::SILENCE + (1.0 - STICK_LOSS * gain));
        let stored = energy.stored().sum();
        let room = (MOST_STROKES * full_power).max(stored) - power;
        if stored > room {
            energy.scale(Chunk::SILENCE + room.max(0.0) / (stored + SILENT_POWER));
        }
        let new = energy.add(facets);
        let arrival = Arrival {
            hops_back,
            new,
            seed: stroke.seed,
        };
        let has_partials = self
            .modes
            .strike(simd, body, &excitation, &self.frames, arrival);
        self.shaper
            .set(simd, &spans, &excitation.colour, &self.frames);
        self.contact
            .strike(&excitation, &self.shaper, &self.frames, stroke.seed);
        self.stereo
            .set(simd, self.shaper.centre_bins(), excitation.correlation);
        let partial_share = has_partials / (facets[Facet::Crowd] + 1.0);
        let flutter = facets[Facet::Flutter].map(|variance| variance.min(MOST_FLUTTER).sqrt());
        self.ring = Some(Ring {
            spans,
            key,
            partial_share: old.as_ref().map_or(partial_share, |old| {
                towards(old.partial_share, partial_share, new)
            }),
            flutter: old
                .as_ref()
                .map_or(flutter, |old| towards(old.flutter, flutter, new)),
            wavering: 0.0,
            top_power: energy.stored().sum(),
            full_power,
            decay_seconds: excitation.shape.decay_seconds,
            lengthening: 0.0,
            is_grabbed: false,
            is_driven: shading.is_some_and(|it| it.is_driven),
            hops: 0,
            seed: draw(stroke.seed, 5),
            earlier: energy,
            energy,
        });
    }

    fn next_hop(&mut self, hop: Hop) {
        let kept = self.frame(Frame::Next);
        let width = self.stereo.width;
        dispatch!(self.simd, simd => {
            if hop == Hop::FirstFromRest {
                self.steady(simd, None);
            }
            if hop != Hop::Later {
                let step = (self.leaving.length() as f32).recip();
                for (ready, leaving) in self.ready.of(width).iter_mut().zip(&self.leaving.0) {
                    for ((new, old), index) in ready.iter_mut().zip(&**leaving).zip(0_i32..) {
                        *new = old + (*new - old) * smooth_step(index as f32 * step);
                    }
                }
            }
            let ringing = (hop == Hop::FirstFromRest).then(|| self.hop_energy(simd));
            let touching = (self.contact).add_to(simd, &mut self.ready, &mut self.shaper, &mut self.frames, &self.stereo, kept);
            // The contact may happen to be in step with the modes, or against them.
            if let Some(ringing) = ringing {
                self.steady(simd, Some(ringing + touching));
            }
            match self.ready.of(width) {
                [mid, side] => for (mid, side) in mid.iter_mut().zip(&mut **side) {
                    let gain = (mid.abs() + side.abs()).max(1.0).recip();
                    (*mid, *side) = (*mid * gain, *side * gain);
                },
                mono => mono[0].iter_mut().for_each(|sample| *sample = sample.clamp(-1.0, 1.0)),
            }
        });
        self.played = 0;
    }

    /// The energy of the present hop.
    #[inline(always)]
    fn hop_energy<S: Simd>(&mut self, simd: S) -> f32 {
        let mut sum = f32::MIN_POSITIVE;
        for ready in self.ready.of(self.stereo.width) {
            sum += energy(simd, ready);
        }
        sum
    }

    /// Brings the first hop to an energy: by default, that which its bands should give it.
    #[inline(always)]
    fn steady<S: Simd>(&mut self, simd: S, wanted: Option<f32>) {
        let Some(ring) = &self.ring else { return };
        // Amplitudes run in a straight line, from the start to the end of the hop.
        let [from, to] = [ring.earlier.heard(), ring.energy.heard()];
        let powers = (from + to + (from * to).map(f32::sqrt)) * (1.0 / 3.0);
        let high = (ring.spans.centre_hz()).map(|hz| below(CORRECTED_HZ / hz, 4));
        let share = (powers * high).sum() / (powers.sum() + f32::MIN_POSITIVE);
        let wanted = wanted.unwrap_or(powers.sum() * self.ready.length() as f32);
        let gain = (wanted / self.hop_energy(simd)).raised_to(0.5 * share);
        let (gain, width) = (
            gain.clamp(MOST_CORRECTION.recip(), MOST_CORRECTION),
            self.stereo.width,
        );
        for side in self
            .ready
            .of(width)
            .iter_mut()
            .chain(self.pending.of(width))
        {
            side.iter_mut().for_each(|sample| *sample *= gain);
        }
    }

    /// Overlaps one more frame. Returns the share of its amplitude that damping left the top.
    #[inline(never)]
    fn frame(&mut self, which: Frame) -> f32 {
        dispatch!(self.simd, simd => self.synthesise(simd, which))
    }

    #[inline(always)]
    fn synthesise<S: Simd>(&mut self, simd: S, which: Frame) -> f32 {
        let Some(ring) = &mut self.ring else {
            return 0.0;
        };
        let (hop_seconds, mut kept) = (self.frames.hop_seconds(), 1.0);
        if which == Frame::Next {
            ring.hops += 1;
            let damping = ring.damping(ring.hops as f32 * hop_seconds);
            ring.earlier = ring.energy;
            ring.energy.step(hop_seconds, &damping);
            kept = (1.0 - 0.5 * hop_seconds * damping.added.0[BANDS - 1]).max(0.0);
        }
        let stored = ring.energy.stored().sum();
        let ended = SILENT_POWER.max(ENDED_SHARE * ring.top_power);
        let has_died = stored < ended && !self.contact.is_sounding();
        if which == Frame::Next && (has_died || ring.hops as f32 * hop_seconds > LONGEST_SECONDS) {
            std::mem::swap(&mut self.ready, &mut self.pending);
            self.end();
            return 0.0;
        }
        let (powers, mut noise) = ring.powers();
        let tonal = (powers.partials + powers.crowd).0;
        let least = (MASKED_SHARE * stored).max(BAND_ENDED_SHARE * ended);
        let end = tonal
            .iter()
            .rposition(|power| *power > least)
            .map_or(0, |last| last + 1);
        let heard = tonal.iter().position(|power| *power > least).unwrap_or(end)..end;
        add(&tonal[end..], &mut noise.0[end..]);
        match which {
            Frame::First => self.modes.level::<S, false>(simd, powers, 0..BANDS),
            Frame::Next => self.modes.level::<S, true>(simd, powers, heard.clone()),
        }
        let mut spectrum = Spectrum::default();
        self.modes.add_to(simd, &mut spectrum, heard);
        (self.shaper).add(
            simd,
            &mut spectrum,
            noise,
            ring.top_power,
            draw(!ring.seed, ring.hops.into()),
        );
        (self.frames).overlap(
            simd,
            &spectrum,
            &self.stereo,
            [&mut self.ready, &mut self.pending],
        );
        kept
    }
}

/// Whether a frame is centred on the hit itself, or a hop after the last one.
#[derive(Clone, Copy, PartialEq)]
enum Frame {
    First,
    Next,
}

/// Where a hop comes, beside the latest hit.
#[derive(Clone, Copy, PartialEq)]
enum Hop {
    FirstFromRest,
    FirstOnRing,
    Later,
}
