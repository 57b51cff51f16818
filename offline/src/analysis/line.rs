//! Weighted means, and straight lines through points.

/// The weighted mean of `(value, weight)` pairs, if they weigh anything.
pub fn mean(pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let (sum, weights) = pairs.fold((0.0, 0.0), |(sum, weights), (value, weight)| {
        (sum + value * weight, weights + weight)
    });
    (weights > 0.0).then(|| sum / weights)
}

/// What a line is fitted to.
#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub weight: f64,
}

/// A least-squares line.
pub struct Line {
    pub slope: f64,
    pub intercept: f64,
    /// Pearson's r, which is 0 if y never changes.
    pub correlation: f64,
}

impl Line {
    /// `None` unless the points differ in x.
    pub fn through(points: &[Point]) -> Option<Self> {
        let mean_of = |value: &dyn Fn(&Point) -> f64| {
            mean(points.iter().map(|point| (value(point), point.weight)))
        };
        // Measured from the first point, equal values have a variance of exactly zero.
        let first = points.first()?;
        let x = first.x + mean_of(&|point| point.x - first.x)?;
        let y = first.y + mean_of(&|point| point.y - first.y)?;
        let xx = mean_of(&|point| (point.x - x).powi(2)).filter(|&xx| xx > 0.0)?;
        let xy = mean_of(&|point| (point.x - x) * (point.y - y))?;
        let yy = mean_of(&|point| (point.y - y).powi(2))?;
        Some(Self {
            slope: xy / xx,
            intercept: y - x * xy / xx,
            correlation: if yy > 0.0 { xy / (xx * yy).sqrt() } else { 0.0 },
        })
    }
}
