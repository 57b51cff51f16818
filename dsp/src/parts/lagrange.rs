//! Eight-point Lagrange interpolation.

/// The points that one value is read from.
pub const POINTS: usize = 8;

/// The weight of each point in the value that lies `fraction` of the way between the middle two.
pub const fn weights(fraction: f64) -> [f32; POINTS] {
    let place = (POINTS / 2 - 1) as f64 + fraction;
    let mut weights = [0.0; POINTS];
    let mut point = 0;
    while point < POINTS {
        let (mut weight, mut other) = (1.0, 0);
        while other < POINTS {
            if other != point {
                weight *= (place - other as f64) / (point as f64 - other as f64);
            }
            other += 1;
        }
        weights[point] = weight as f32;
        point += 1;
    }
    weights
}
