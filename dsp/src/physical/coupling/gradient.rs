//! Products of two modes' gradients on the unit disc, as angular harmonics with radial profiles.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use fearless_simd::{f64x4, prelude::*};
use gauss_quad::legendre::GaussLegendre;

use crate::physical::bessel;
use crate::physical::disc::{self, Orientation, angular_norm};
use crate::physical::modes::Mode;

/// Gauss–Legendre nodes along the radius. A product of four of the highest shapes is integrated
/// to round-off, so more nodes change nothing.
const NODES: usize = 48;
/// Above the Bessel zero of any mode that a quality tier admits.
const TOP_ZERO: f64 = 31.0;

/// A function of the radius at the nodes, times the root of each node's weight r·dr, so that an
/// integral of a product is a plain dot product.
pub type Profile = [f64; NODES];

/// A shape's two slopes, each with the fourth root of the weights and the root of a half.
struct Slopes {
    radial: Profile,
    angular: Profile,
}

struct Quadrature {
    /// The constant function 1.
    one: Profile,
    /// By the shapes' rank.
    slopes: Vec<Slopes>,
}

static QUADRATURE: LazyLock<Quadrature> = LazyLock::new(|| {
    let rule = GaussLegendre::new(const { NonZeroUsize::new(NODES).unwrap() });
    let pairs = rule.as_node_weight_pairs();
    let radii: Profile = std::array::from_fn(|node| (pairs[node].0 + 1.0) / 2.0);
    let one: Profile = std::array::from_fn(|node| (radii[node] * pairs[node].1 / 2.0).sqrt());
    let profile = |slope: &dyn Fn(f64) -> f64| -> Profile {
        std::array::from_fn(|node| slope(radii[node]) * (one[node] / 2.0).sqrt())
    };
    let shapes = disc::shapes()
        .iter()
        .take_while(|shape| shape.bessel_zero < TOP_ZERO);
    let slopes = shapes.map(|shape| {
        let (order, zero) = (shape.azimuthal_order, shape.bessel_zero);
        Slopes {
            radial: profile(&|r| zero * bessel::j_slope(order, zero * r)),
            angular: profile(&|r| order as f64 * shape.radial(r) / r),
        }
    });
    Quadrature {
        one,
        slopes: slopes.collect(),
    }
});

/// cos(mθ) or sin(mθ).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Harmonic {
    pub order: usize,
    orientation: Orientation,
}

impl Harmonic {
    /// More than any harmonic's index.
    pub const COUNT: usize = 4 * TOP_ZERO as usize;
    pub const CONSTANT: Self = Self {
        order: 0,
        orientation: Orientation::Cosine,
    };

    pub fn index(self) -> usize {
        2 * self.order + self.orientation as usize
    }
}

/// The constant function with a norm of 1.
pub fn unit_constant() -> Profile {
    // The weights r·dr add up to a half.
    QUADRATURE.one.map(|value| value * std::f64::consts::SQRT_2)
}

/// One harmonic of a gradient product.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub harmonic: Harmonic,
    /// Weights of the product of the radial slopes and of the product of the angular ones.
    radial: f64,
    angular: f64,
}

/// The harmonics of ∇a·∇b: one at the difference of the two orders, and one at their sum.
#[inline(always)]
pub fn terms(a: &Mode, b: &Mode) -> [Option<Term>; 2] {
    use Orientation::{Cosine, Sine};
    let (m, n) = (a.shape.azimuthal_order, b.shape.azimuthal_order);
    let rising = if m < n { 1.0 } else { -1.0 };
    let (orientation, at_difference, at_sum) = match (a.orientation, b.orientation) {
        (Cosine, Cosine) => (Cosine, 1.0, 1.0),
        (Sine, Sine) => (Cosine, 1.0, -1.0),
        (Cosine, Sine) => (Sine, rising, 1.0),
        (Sine, Cosine) => (Sine, -rising, 1.0),
    };
    let term = |order, radial: f64, angular: f64| Term {
        harmonic: Harmonic { order, orientation },
        radial,
        angular,
    };
    if m == 0 || n == 0 {
        return [Some(term(m + n, at_difference + at_sum, 0.0)), None];
    }
    let vanishes = m == n && orientation == Sine;
    let difference = (!vanishes).then(|| term(m.abs_diff(n), at_difference, at_difference));
    [difference, Some(term(m + n, at_sum, -at_sum))]
}

impl Term {
    /// Scaled by the harmonic's own norm.
    #[inline(always)]
    pub fn profile(&self, a: &Mode, b: &Mode) -> Profile {
        let slopes = &QUADRATURE.slopes;
        let (a, b) = (&slopes[a.shape.rank], &slopes[b.shape.rank]);
        let norm = angular_norm(self.harmonic.order).sqrt();
        let (radial, angular) = (self.radial * norm, self.angular * norm);
        let mut profile = [0.0; NODES];
        for (node, value) in profile.iter_mut().enumerate() {
            *value = radial * a.radial[node] * b.radial[node]
                + angular * a.angular[node] * b.angular[node];
        }
        profile
    }
}

/// Adds in a fixed order and fuses nothing, so that every processor ranks the table alike.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &Profile, b: &Profile) -> f64 {
    let mut sums = [f64x4::splat(simd, 0.0); 3];
    for (index, (a, b)) in a.as_chunks().0.iter().zip(b.as_chunks().0).enumerate() {
        sums[index % 3] += f64x4::load_array_ref(simd, a) * f64x4::load_array_ref(simd, b);
    }
    let (low, high) = (sums[0] + sums[1] + sums[2]).split();
    (low + high).reduce_sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physical::document::{Document, Quality};
    use crate::physical::{Side, Tables};

    #[test]
    fn the_highest_shapes_are_integrated_to_round_off() {
        let tables = Tables::new(&Document {
            quality: Quality::High,
            ..Document::default()
        })
        .unwrap();
        let fine = GaussLegendre::new(NonZeroUsize::new(200).unwrap());
        for mode in tables.modes(Side::Batter) {
            let (order, zero) = (mode.shape.azimuthal_order, mode.shape.bessel_zero);
            let expected = fine.integrate(0.0, 1.0, |r| {
                (zero * bessel::j_slope(order, zero * r)).powi(4) * r
            });
            let squared = QUADRATURE.slopes[mode.shape.rank]
                .radial
                .map(|slope| 2.0 * slope * slope);
            let ours: f64 = squared.iter().map(|value| value * value).sum();
            assert!((ours / expected - 1.0).abs() < 1e-12, "{mode:?}");
        }
    }
}
