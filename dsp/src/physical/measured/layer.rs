//! A drum's partials as they ring, computed in chunks that are counted from the latest stroke.

use std::f32::consts::{FRAC_PI_2, LOG2_E, TAU};

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, f32x8, f32x16, prelude::*};

use crate::parts::chunk::{CHUNK, Chunk, WIDE};
use crate::parts::envelope::smooth_step;
use crate::parts::lanes::{LANES, Lanes, one_row_at_a_time};
use crate::parts::ramp::Ramp;
use crate::parts::spectral::Tones;
use crate::physical::blueprint::MOST_MEASURED_PARTIALS;
use crate::physical::overtones::HOOP_ROWS;

pub const MOST_ROWS: usize = MOST_MEASURED_PARTIALS / LANES + HOOP_ROWS;

/// A stroke comes in over this time. Its partials' sum starts at 0 only where it was measured.
const RISE_SECONDS: f64 = 0.0008;

/// The longest ring starts to fade at the first of these times, and takes the second.
const ENDING_SECONDS: [f64; 2] = [7.0, 0.9];

/// A stick damps the ring that it lands on, as far as keeps their sum within this many of the
/// strongest stroke in it. So a roll levels off.
const MOST_SUM: f32 = 1.5;

/// The row that dies first is dropped 70 dB below the stroke, 60 dB below the rows that outlast it,
/// or at −90 dBFS.
const DEAD_SHARE: f32 = 1e-7;
const MASKED_SHARE: f32 = 1e-6;
const SILENT_POWER: f32 = 1e-9;
/// It then falls by 20 dB more, in 8 ms.
const FADED_SHARE: f32 = 1e-2;
const FADING_PER_SECOND: f32 = 300.0;
/// Added to every partial in every chunk, so that none turns denormal while its row rings.
const LEAST_AMPLITUDE: f32 = 1e-17;
/// Losses in a sample stay within these, so that nothing is divided by 0 or vanishes within a chunk.
const LEAST_LOSS: f32 = 1e-9;
const MOST_LOSS: f32 = 0.2;

/// The glide is followed in steps of this share: half a cent.
const GLIDE_STEP: f32 = 3e-4;

/// Eight partials.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    pub tones: Tones,
    /// In a sample, once the glide is over.
    pub radians: Lanes,
    pub loss: Lanes,
}

/// What a row is multiplied by in one, two, three and four samples, and in half a chunk.
#[derive(Clone, Copy, Debug, Default)]
struct Turns {
    few: [Tones; 4],
    half_chunk: Tones,
}

/// How much faster than it settles the head's time runs, in a quick part and a slow one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glide {
    pub shares: [f32; 2],
    /// What half a chunk leaves of each.
    pub kept: [f32; 2],
}

impl Glide {
    /// Passes a chunk, and returns the speed at its middle.
    fn advance(&mut self) -> f32 {
        let mut speed = 1.0;
        for (share, kept) in self.shares.iter_mut().zip(self.kept) {
            speed += *share * kept;
            *share *= kept * kept * f32::from(*share > GLIDE_STEP * GLIDE_STEP);
        }
        speed
    }
}

#[derive(Debug)]
pub struct Layer {
    /// Those that die first come last.
    rows: ArrayVec<Row, MOST_ROWS>,
    /// For each row, at `speed`.
    turns: [Turns; MOST_ROWS],
    speed: f32,
    glide: Glide,
    /// It falls only at the end of the longest ring.
    gain: Ramp,
    /// The strongest stroke's share of the ring's size.
    strongest_share: f32,
    first_power: f32,
    rate_hz: f64,
    age_samples: usize,
    chunk: Chunk,
    played: usize,
    /// How it would have gone on without the latest stroke, and room for the next stroke's.
    leaving: [Box<[f32]>; 2],
}

/// It goes by energy, since the power at the start is mostly that of partials which are soon over.
#[inline(always)]
fn magnitude_of(rows: &[Row]) -> f32 {
    let mut energy = Lanes::ZERO;
    for row in rows {
        one_row_at_a_time();
        energy = energy + row.tones.squares() / (row.loss + LEAST_LOSS);
    }
    energy.sum().sqrt() + f32::MIN_POSITIVE
}

impl Layer {
    pub fn new(rate_hz: f64) -> Self {
        let rise_samples = ((RISE_SECONDS * rate_hz) as usize + 1).next_multiple_of(CHUNK);
        Self {
            rows: ArrayVec::new(),
            turns: Default::default(),
            speed: 0.0,
            glide: Glide::default(),
            gain: Ramp::default(),
            strongest_share: 1.0,
            first_power: 0.0,
            rate_hz,
            age_samples: 0,
            chunk: Chunk::SILENCE,
            played: CHUNK,
            leaving: [(); 2].map(|()| vec![0.0; rise_samples].into()),
        }
    }

    /// Adds a stroke. There is one head, so what rings takes the stroke's tuning and losses, and the
    /// more stretched of the two says how tight it is.
    #[inline(always)]
    pub fn strike(&mut self, level: Level, mut rows: ArrayVec<Row, MOST_ROWS>, mut glide: Glide) {
        let ringing = self.rows_now();
        for (share, old) in glide.shares.iter_mut().zip(self.glide.shares) {
            *share = share.max(old * f32::from(!ringing.is_empty()));
        }
        let mut leaving = std::mem::take(&mut self.leaving[1]);
        leaving.fill(0.0);
        self.add_to(level, &mut leaving);
        self.leaving[1] = std::mem::replace(&mut self.leaving[0], leaving);

        let (stroke, ring) = (magnitude_of(&rows), magnitude_of(&ringing));
        let strongest = self.strongest_share * ring;
        let kept = ((MOST_SUM * strongest.max(stroke) - stroke) / ring).min(1.0);
        for (index, mut old) in ringing.into_iter().enumerate() {
            old.tones = old.tones.scaled(Lanes::splat(kept));
            match rows.get_mut(index) {
                Some(row) => row.tones = row.tones.plus(old.tones),
                None => rows.push(old),
            }
        }
        self.strongest_share = (stroke.max(strongest * kept) / magnitude_of(&rows)).min(1.0);
        self.first_power = rows.iter().map(|row| row.tones.squares().sum()).sum();
        (self.rows, self.glide) = (rows, glide);
        (self.gain, self.speed) = (Ramp::settled(1.0), 0.0);
        (self.age_samples, self.played) = (0, CHUNK);
    }

    /// As they stand at the next sample that is played.
    #[inline(always)]
    fn rows_now(&self) -> ArrayVec<Row, MOST_ROWS> {
        let (mut rows, ahead) = (self.rows.clone(), (CHUNK - self.played) as f32);
        for row in &mut rows {
            one_row_at_a_time();
            let loss = (row.loss * self.speed).map(|it| it.min(MOST_LOSS));
            let size = (loss * (ahead * LOG2_E)).exp2() * self.gain.value();
            let turns = row.radians * (-ahead * self.speed / TAU);
            row.tones = row.tones.times(Tones::polar(size, turns));
        }
        rows
    }

    pub fn silence(&mut self) {
        self.rows.clear();
        self.played = CHUNK;
    }

    pub fn is_sounding(&self) -> bool {
        !self.rows.is_empty() || self.played < CHUNK
    }

    pub fn add_to(&mut self, level: Level, out: &mut [f32]) {
        if self.is_sounding() {
            dispatch!(level, simd => self.play(simd, out));
        }
    }

    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S, mut out: &mut [f32]) {
        while self.is_sounding() && !out.is_empty() {
            if self.played == CHUNK {
                self.next_chunk(simd);
            }
            let (now, later) = out.split_at_mut(out.len().min(CHUNK - self.played));
            self.gain
                .mix(&self.chunk.0[self.played..][..now.len()], now);
            self.played += now.len();
            self.age_samples += now.len();
            if self.gain.is_settled_at(0.0) {
                self.silence();
            }
            out = later;
        }
    }

    #[inline(always)]
    fn next_chunk<S: Simd>(&mut self, simd: S) {
        let speed = self.glide.advance();
        if (speed - self.speed).abs() > GLIDE_STEP {
            self.retune(simd, speed);
        }
        // A row rings through both halves of the chunk at once, and four samples are read from each
        // state, so that few steps wait for the one before.
        let mut sums = [f32x16::splat(simd, 0.0); WIDE];
        let mut all = f32x8::splat(simd, 0.0);
        for (row, turns) in self.rows.iter_mut().zip(&self.turns) {
            let early = row.tones.load(simd);
            let mut tones = side_by_side(early, product(early, turns.half_chunk.load(simd)));
            let mut few = [tones; 4];
            for (both, turn) in few.iter_mut().zip(&turns.few) {
                *both = side_by_side(turn.load(simd), turn.load(simd));
            }
            let [turns @ .., fourfold] = few;
            for sums in sums.as_chunks_mut::<4>().0 {
                sums[0] += tones[0];
                for (sum, [cosine, sine]) in sums[1..].iter_mut().zip(turns) {
                    *sum = tones[0].mul_add(cosine, (-tones[1]).mul_add(sine, *sum));
                }
                tones = product(tones, fourfold);
            }
            let (real, imaginary) = (tones[0].split().1, tones[1].split().1);
            all = real.mul_add(real, imaginary.mul_add(imaginary, all));
            row.tones = Tones::of([real + LEAST_AMPLITUDE, imaginary]);
        }
        (self.chunk, self.played) = (Chunk::from_paired_sums(&sums), 0);

        if let Some(&leaving) = self.leaving[0].as_chunks().0.get(self.age_samples / CHUNK) {
            let rise_samples = (RISE_SECONDS * self.rate_hz) as f32;
            let rise = (Chunk::RAMP + (self.age_samples + 1) as f32) / rise_samples;
            let (leaving, rise) = (Chunk(leaving), rise.map(|it| smooth_step(it.min(1.0))));
            self.chunk = leaving + (self.chunk - leaving) * rise;
            return;
        }
        let [late_seconds, fade_seconds] = ENDING_SECONDS;
        if self.age_samples as f64 > late_seconds * self.rate_hz {
            self.gain
                .glide_to(0.0, (fade_seconds * self.rate_hz) as u32);
        }
        let least = (DEAD_SHARE * self.first_power).max(MASKED_SHARE * all.reduce_sum());
        self.drop_last_row_below(simd, least.max(SILENT_POWER));
    }

    /// It is damped first, so that it does not end in a click.
    #[inline(always)]
    fn drop_last_row_below<S: Simd>(&mut self, simd: S, least_power: f32) {
        let Some(last) = self.rows.last_mut() else {
            return;
        };
        let (power, fading) = (
            last.tones.squares().sum(),
            FADING_PER_SECOND / self.rate_hz as f32,
        );
        if power < FADED_SHARE * least_power {
            self.rows.pop();
        } else if power < least_power && last.loss.0.iter().any(|loss| *loss < fading) {
            last.loss = last.loss.map(|loss| loss.max(fading));
            self.retune(simd, self.speed);
        }
    }

    /// The half angle keeps a low partial's decay exact in `f32`.
    #[inline(always)]
    fn retune<S: Simd>(&mut self, simd: S, speed: f32) {
        self.speed = speed;
        for (turns, row) in self.turns.iter_mut().zip(&self.rows) {
            one_row_at_a_time();
            let half = (row.radians * (0.5 * speed)).map(|it| it.min(FRAC_PI_2));
            let sine = half * half.sinc();
            let cosine = (Lanes::ONE - sine * sine).map(|it| it.max(0.0)).sqrt();
            let kept = ((row.loss * speed).map(|it| it.min(MOST_LOSS)) * -LOG2_E).exp2();
            turns.few[0] = Tones {
                real: (Lanes::ONE - sine * sine * 2.0) * kept,
                imaginary: sine * cosine * kept * 2.0,
            };
        }
        // A pass of its own, since the processor overlaps short chains better than a long one.
        for turns in &mut self.turns[..self.rows.len()] {
            let once = turns.few[0].load(simd);
            let twice = product(once, once);
            let fourfold = product(twice, twice);
            let eightfold = product(fourfold, fourfold);
            turns.few[1..].copy_from_slice(&[
                Tones::of(twice),
                Tones::of(product(twice, once)),
                Tones::of(fourfold),
            ]);
            turns.half_chunk = Tones::of(product(eightfold, eightfold));
        }
    }
}

/// Two rows of complex numbers as one.
#[inline(always)]
fn side_by_side<S: Simd>([a, b]: [f32x8<S>; 2], [c, d]: [f32x8<S>; 2]) -> [f32x16<S>; 2] {
    [a.combine(c), b.combine(d)]
}

/// Of complex numbers.
#[inline(always)]
fn product<S: Simd, V: SimdFloat<S>>([a, b]: [V; 2], [c, d]: [V; 2]) -> [V; 2] {
    [a.mul_sub(c, b * d), a.mul_add(d, b * c)]
}
