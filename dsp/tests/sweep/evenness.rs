//! Equal notes stay equally loud under the factory's variation.

use batterhead_dsp::kit::Source;
use batterhead_dsp::kit::factory::KITS;
use batterhead_measure::level::peak;

use crate::bench::Bench;

const HITS: usize = 50;
const MOST_SPAN_DB: f32 = 2.0;

#[test]
fn equal_physical_kicks_differ_but_peak_within_2_db() {
    let mut kicks = 0;
    for kit in KITS.iter().map(|factory| factory.kit()) {
        let source = kit.pads[0].sound.as_ref().map(|sound| &sound.source);
        if kit.pads[0].name != "Kick" || !matches!(source, Some(Source::Physical(_))) {
            continue;
        }
        kicks += 1;
        for velocity in [0.4, 0.8, 1.0] {
            let mut bench = Bench::new(&kit);
            let mut peaks = [(); HITS].map(|()| peak(&bench.hit(0, velocity, 0.25)[0]));
            peaks.sort_by(f32::total_cmp);
            let span_db = 20.0 * (peaks[HITS - 1] / peaks[0]).log10();
            println!("{} at {velocity}: {span_db:.2} dB", kit.name);
            assert!(
                (0.2..=MOST_SPAN_DB).contains(&span_db),
                "{} at {velocity}: {span_db} dB",
                kit.name
            );
        }
    }
    assert!(kicks >= 3);
}
