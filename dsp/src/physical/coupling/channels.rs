//! The channels: an orthonormal basis for the pumps' gradient products on the unit disc.

use fearless_simd::Simd;

use super::gradient::{self, Harmonic, Profile, dot};
use crate::physical::modes::Mode;

/// A product that keeps less of its norm than this was already spanned.
const INDEPENDENT: f64 = 1e-8;

/// A set of channels or of harmonics, as bits.
pub type Set = u128;

#[inline(always)]
pub fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// Channel 0 is the constant, which Berger tension covers.
#[derive(Debug)]
pub struct Channels {
    /// For each channel, a profile for each column. A column is one harmonic in use.
    profiles: Vec<Profile>,
    /// The columns that each channel has; its other profiles are stale.
    columns_of: Vec<Set>,
    /// The column of each harmonic that has one.
    column_of: [Option<u8>; Harmonic::COUNT],
    /// The channels, after the constant, that have each column.
    channels_with: Vec<Set>,
    /// The orders of the harmonics in use, as bits.
    orders: u64,
    /// The most columns there can be, and so the stride of `profiles`.
    width: usize,
}

/// The number of products of `pumps` gradients, and so the most channels after the constant.
pub const fn most_channels(pumps: usize) -> usize {
    pumps * (pumps + 1) / 2
}

impl Channels {
    pub fn with_room_for(pumps: usize) -> Self {
        let (count, width) = (most_channels(pumps) + 1, 2 * most_channels(pumps) + 1);
        Self {
            profiles: vec![gradient::unit_constant(); count * width],
            columns_of: Vec::with_capacity(count),
            column_of: [None; Harmonic::COUNT],
            channels_with: Vec::with_capacity(width),
            orders: 0,
            width,
        }
    }

    /// The number of channels after the constant.
    pub fn count(&self) -> usize {
        self.columns_of.len().saturating_sub(1)
    }

    pub fn clear(&mut self) {
        self.columns_of.clear();
        self.channels_with.clear();
        self.column_of.fill(None);
        self.orders = 0;
    }

    #[inline(always)]
    pub fn build<S: Simd>(&mut self, simd: S, modes: &[Mode], pumps: &[usize]) {
        // The constant's profile is never overwritten.
        let constant = self.column(Harmonic::CONSTANT);
        self.columns_of.push(1 << constant);
        for (rank, &first) in pumps.iter().enumerate() {
            for &second in &pumps[rank..] {
                self.offer(simd, &modes[first], &modes[second]);
            }
        }
    }

    fn column(&mut self, harmonic: Harmonic) -> usize {
        let column = self.column_of[harmonic.index()].get_or_insert_with(|| {
            self.channels_with.push(0);
            self.orders |= 1 << harmonic.order;
            self.channels_with.len() as u8 - 1
        });
        usize::from(*column)
    }

    /// Accepts what is new in ∇a·∇b as the next channel, by modified Gram–Schmidt.
    #[inline(always)]
    fn offer<S: Simd>(&mut self, simd: S, a: &Mode, b: &Mode) {
        let (channel, width) = (self.columns_of.len(), self.width);
        let mut columns: Set = 0;
        for term in gradient::terms(a, b).iter().flatten() {
            let column = self.column(term.harmonic);
            self.profiles[channel * width + column] = term.profile(a, b);
            columns |= 1 << column;
        }
        let (accepted, new) = self.profiles.split_at_mut(channel * width);
        let original_norm = inner(simd, new, new, columns).sqrt();
        for (old, &old_columns) in accepted.chunks(width).zip(&self.columns_of) {
            if columns & old_columns == 0 {
                continue;
            }
            let share = inner(simd, new, old, columns & old_columns);
            for column in members(old_columns) {
                if columns & (1 << column) == 0 {
                    new[column].fill(0.0);
                }
                for (new, old) in new[column].iter_mut().zip(&old[column]) {
                    *new -= share * old;
                }
            }
            columns |= old_columns;
        }
        let norm = inner(simd, new, new, columns).sqrt();
        if norm > INDEPENDENT * original_norm {
            for column in members(columns) {
                new[column]
                    .iter_mut()
                    .for_each(|value| *value *= 1.0 / norm);
                self.channels_with[column] |= 1 << channel;
            }
            self.columns_of.push(columns);
        }
    }

    /// Whether products of modes of these azimuthal orders can reach any channel.
    #[inline(always)]
    pub fn may_reach(&self, a: usize, b: usize) -> bool {
        self.orders >> (a + b) & 1 == 1 || self.orders >> a.abs_diff(b) & 1 == 1
    }

    /// Adds the projections of ∇a·∇b to `by_channel`, and returns the channels that got one.
    #[inline(always)]
    pub fn project<S: Simd>(&self, simd: S, a: &Mode, b: &Mode, by_channel: &mut [f64]) -> Set {
        let mut reached = 0;
        for term in gradient::terms(a, b) {
            let Some(term) = term else { continue };
            let Some(column) = self.column_of[term.harmonic.index()].map(usize::from) else {
                continue;
            };
            let profile = term.profile(a, b);
            for channel in members(self.channels_with[column]) {
                by_channel[channel] += dot(
                    simd,
                    &profile,
                    &self.profiles[channel * self.width + column],
                );
            }
            reached |= self.channels_with[column];
        }
        reached
    }
}

#[inline(always)]
fn inner<S: Simd>(simd: S, a: &[Profile], b: &[Profile], columns: Set) -> f64 {
    let mut sum = 0.0;
    for column in members(columns) {
        sum += dot(simd, &a[column], &b[column]);
    }
    sum
}
