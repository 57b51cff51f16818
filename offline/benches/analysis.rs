//! Reading and measuring hits.
//!
//! `cargo bench -p batterhead-offline --bench analysis -- [HIT]...` adds those audio files.

use std::env;
use std::hint::black_box;
use std::path::PathBuf;

use batterhead_dsp::bare;
use batterhead_dsp::kit::Sound;
use batterhead_dsp::model::Model;
use batterhead_dsp::physical::Document;
use batterhead_measure::speed::{Report, Row, least_ns};
use batterhead_offline::analysis::drum::Physics;
use batterhead_offline::analysis::{
    Features, bands, envelope, glide, partials, strongest_partial_hz,
};
use batterhead_offline::recording::{RATE_HZ, Recording};

const RUNS: usize = 9;
const FRAME_SAMPLES: usize = 240;
const HIT_TARGET_MS: Option<f64> = Some(100.0);

fn main() {
    let report = Report::start("Analysis");
    let time = |work: &str, target, run: &dyn Fn()| {
        let measured = least_ns(RUNS, run) * 1e-6;
        report.print(Row {
            work,
            unit: "ms",
            measured,
            target,
            baseline: None,
        });
    };
    let second =
        |model| bare::stroke(&Sound::new(model), RATE_HZ, 1.0, Some(RATE_HZ as usize)).unwrap();
    let (drum, rim) = (second(Model::Physical), second("rim808".parse().unwrap()));
    let pitch_hz = strongest_partial_hz(&drum);
    let spans = [
        0..1500,
        1500..3000,
        3000..6000,
        6000..12_000,
        12_000..24_000,
    ];

    time("Bands of a second", None, &|| {
        drop(black_box(bands::frames(&drum, FRAME_SAMPLES)))
    });
    time("The same, mostly silent", None, &|| {
        drop(black_box(bands::frames(&rim, FRAME_SAMPLES)))
    });
    time("Envelope", None, &|| {
        drop(black_box(envelope(&drum, FRAME_SAMPLES)))
    });
    time("Glide", None, &|| {
        drop(black_box(glide::track(&drum, pitch_hz, &spans)))
    });
    time("Strongest partial", None, &|| {
        _ = black_box(strongest_partial_hz(&drum))
    });
    time("Partials", None, &|| drop(black_box(partials(&drum))));
    time("Clean-up and all features", HIT_TARGET_MS, &|| {
        black_box(Features::of(
            &Recording::from_samples(&drum, RATE_HZ).unwrap(),
        ));
    });
    time("Inside the default drum", None, &|| {
        drop(black_box(Physics::of(&Document::default(), 1.0)))
    });
    for path in env::args_os()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .map(PathBuf::from)
    {
        let work = format!("Read and measure {}", path.display());
        time(&work, HIT_TARGET_MS, &|| {
            drop(black_box(Features::of(&Recording::read(&path).unwrap())))
        });
    }
}
