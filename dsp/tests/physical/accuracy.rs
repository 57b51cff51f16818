//! The fast integrator against the exact one, on drums that neither was tuned to.

use batterhead_dsp::physical::{Document, knobs};
use batterhead_measure::level::residual_db;

use crate::common::{ONE_HIT, exact, fast, knobs_at};

#[test]
fn random_knobs_match_the_exact_integrator() {
    let mut random = fastrand::Rng::with_seed(1);
    for rate_hz in [44_100.0, 48_000.0, 96_000.0].repeat(4) {
        let values = knobs_at(&[(); 19].map(|()| random.f64()));
        let document = knobs::resolve(&Document::default(), &values);
        let samples = (rate_hz / 4.0) as usize;
        let [reference, ours] =
            [exact, fast].map(|render| render(&document, rate_hz, ONE_HIT, samples));
        let residual = residual_db(&reference, &ours);
        assert!(
            residual <= -40.0,
            "{residual} dB at {rate_hz} Hz for {values:?}"
        );
    }
}
