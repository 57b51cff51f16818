//! Bessel functions of the first kind, quick enough to work out a whole drum at a hit.
//!
//! A table holds the Taylor series of each order about each half-integer. It agrees with `libm` to
//! 2e-15, and is exact at zero.

use std::sync::LazyLock;

/// The table covers arguments below this.
pub const TABLE_END: usize = 32;
const ORDERS: usize = TABLE_END;
const POINTS_PER_UNIT: usize = 2;
const POINTS: usize = TABLE_END * POINTS_PER_UNIT + 1;
/// A quarter of a unit from the point, the first term left out is below 1.3e-16.
const TERMS: usize = 12;

type Series = [f64; TERMS];

static TABLE: LazyLock<Vec<[Series; ORDERS]>> = LazyLock::new(|| {
    let argument = |point| point as f64 / POINTS_PER_UNIT as f64;
    (0..POINTS).map(argument).map(series_about).collect()
});

/// The series of every order about `x`, by applying J′ₘ = (Jₘ₋₁ − Jₘ₊₁)/2 again and again.
fn series_about(x: f64) -> [Series; ORDERS] {
    let mut terms: [f64; ORDERS + TERMS] = std::array::from_fn(|order| libm::jn(order as i32, x));
    let mut series = [[0.0; TERMS]; ORDERS];
    for power in 0..TERMS {
        for (series, term) in series.iter_mut().zip(terms) {
            series[power] = term;
        }
        let mut below = -terms[1];
        for order in 0..terms.len() - 1 {
            let derived = (below - terms[order + 1]) / (2 * (power + 1)) as f64;
            below = std::mem::replace(&mut terms[order], derived);
        }
    }
    series
}

/// Jₘ(x), for x ≥ 0.
#[inline(always)]
pub fn j(order: usize, x: f64) -> f64 {
    let point = (x * POINTS_PER_UNIT as f64 + 0.5) as u32;
    let Some(c) = TABLE
        .get(point as usize)
        .and_then(|orders| orders.get(order))
    else {
        return libm::jn(order as i32, x);
    };
    let offset = x - f64::from(point) / POINTS_PER_UNIT as f64;
    let square = offset * offset;
    let quad = |at: usize| (c[at] + offset * c[at + 1]) + square * (c[at + 2] + offset * c[at + 3]);
    let fourth = square * square;
    quad(0) + fourth * (quad(4) + fourth * quad(8))
}

/// J′ₘ(x), for x ≥ 0.
pub fn j_slope(order: usize, x: f64) -> f64 {
    match order {
        0 => -j(1, x),
        _ => (j(order - 1, x) - j(order + 1, x)) / 2.0,
    }
}

/// The positive zeros of Jₘ inside the table, rising.
pub fn zeros(order: usize) -> impl Iterator<Item = f64> {
    /// Newton's method doubles its digits each time, and starts within half a unit.
    const NEWTON_STEPS: usize = 5;
    let crosses = move |&x: &f64| j(order, x) * j(order, x + 1.0) < 0.0;
    let refine = move |x: f64, _| x - j(order, x) / j_slope(order, x);
    // Zeros are more than three units apart, and none lies below the order.
    let brackets = (order.max(1)..TABLE_END).map(|x| x as f64).filter(crosses);
    brackets.map(move |x| (0..NEWTON_STEPS).fold(x + 0.5, refine))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_libm_inside_and_beyond_the_table() {
        for order in 0..ORDERS + 2 {
            for x in (0..1000).map(|step| f64::from(step) * TABLE_END as f64 / 913.0) {
                let error = j(order, x) - libm::jn(order as i32, x);
                assert!(error.abs() < 2e-15, "J{order}({x}) is off by {error}");
            }
        }
    }
}
