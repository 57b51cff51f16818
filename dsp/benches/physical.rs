//! The physical drum's cost, against the stated figures of the original implementation.

use std::hint::black_box;

use batterhead_dsp::hit::Hit;
use batterhead_dsp::knob;
use batterhead_dsp::physical::document::{ContactModel, Quality};
use batterhead_dsp::physical::{Document, Drum, MeasuredVoice, PhysicalVoice, knobs};
use batterhead_measure::speed::{Report, Row, least_ns};
use fearless_simd::Level;

const RUNS: usize = 25;

/// A second of hits on one voice.
#[derive(Clone)]
struct Playing {
    document: Document,
    hits_per_second: usize,
    velocity: f64,
    rate_hz: usize,
    block: usize,
    level: Level,
}

impl Playing {
    fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut changed = self.clone();
        change(&mut changed);
        changed
    }

    fn ns_per_sample(&self) -> f64 {
        let values = knobs::imported(&self.document);
        let mut drum =
            Drum::new(&self.document, &values, self.rate_hz as f64).expect("a valid drum");
        let mut voice = PhysicalVoice::with_level(self.level, self.rate_hz as f64);
        let mut out = vec![0.0; self.rate_hz / self.hits_per_second];
        let second = || {
            for _ in 0..self.hits_per_second {
                voice.strike(&mut drum, &Hit::new(self.velocity, &values));
                out.chunks_mut(self.block)
                    .for_each(|block| voice.render(block));
                black_box(&out);
            }
        };
        let ns = least_ns(RUNS, second);
        assert!(out[..64].iter().any(|it| *it != 0.0), "the drum was silent");
        ns / self.rate_hz as f64
    }
}

/// The time of a hit on a moving drum, with every automatable knob somewhere new.
fn changed_knobs_us(document: &Document) -> f64 {
    const HITS: usize = 100;
    let mut random = fastrand::Rng::with_seed(1);
    let imported = knobs::imported(document);
    // QUAL cannot be automated, and these knobs would give a plain drum additions.
    let plain = document.batterhead.is_none();
    let turns = |knob: &knob::Knob| {
        knob.role.is_some() && !(plain && ["muffle", "rim", "wires", "beater"].contains(&knob.id))
    };
    let nudged = |_| {
        let mut values = imported;
        for (index, knob) in knobs::KNOBS
            .iter()
            .enumerate()
            .filter(|(_, knob)| turns(knob))
        {
            values[index] =
                knob.value_at(knob.position_of(values[index]) + 0.4 * (random.f64() - 0.5));
        }
        values
    };
    let settings: Vec<_> = (0..HITS).map(nudged).collect();
    let mut drum = Drum::new(document, &imported, 48_000.0).expect("a valid drum");
    let mut voice = PhysicalVoice::new(48_000.0);
    let mut out = [0.0; 1100];
    let mut time = |values| {
        let once = |_| {
            voice.reset();
            voice.strike(&mut drum, &Hit::new(1.0, &imported));
            voice.render(&mut out);
            least_ns(1, || voice.strike(&mut drum, &Hit::new(1.0, values)))
        };
        (0..5).map(once).fold(f64::INFINITY, f64::min)
    };
    settings.iter().map(&mut time).sum::<f64>() / HITS as f64 / 1000.0
}

/// A measured drum's times, with a hit every 0.5 s.
struct Measured {
    sample_ns: f64,
    hit_ns: f64,
    rings_until_next_hit: bool,
}

fn measured(json: &[u8]) -> Measured {
    let document = Document::from_json(json).expect("a valid drum");
    let values = knobs::imported(&document);
    let drum = Drum::new(&document, &values, 48_000.0).expect("a valid drum");
    let mut voice = MeasuredVoice::new(48_000.0);
    let (mut out, mut side) = (vec![0.0; 24_000], [0.0; 64]);
    let playing = least_ns(RUNS, || {
        voice.strike(&drum, &Hit::new(1.0, &values));
        for block in out.chunks_mut(side.len()) {
            voice.render(block, &mut side);
        }
        black_box(&out);
    });
    assert!(out[..64].iter().any(|it| *it != 0.0), "the drum was silent");
    Measured {
        sample_ns: playing / out.len() as f64,
        rings_until_next_hit: voice.is_sounding(),
        hit_ns: least_ns(RUNS, || voice.strike(&drum, &Hit::new(1.0, &values))),
    }
}

fn main() {
    let report = Report::start("Physical drum");
    let usual = Playing {
        document: Document::default(),
        hits_per_second: 2,
        velocity: 1.0,
        rate_hz: 48_000,
        block: 64,
        level: Level::new(),
    };
    let with_knobs = |settings: &[(&str, f64)]| {
        let mut values = knobs::imported(&usual.document);
        for &(id, value) in settings {
            values[knob::find(knobs::KNOBS, id).expect("a knob")] = value;
        }
        usual.with(|it| it.document = knobs::resolve(&it.document, &values))
    };
    let stated = [
        (
            "Default drum, a hit every 0.5 s",
            usual.clone(),
            25.0,
            5500.0,
        ),
        (
            "20 hits a second",
            usual.with(|it| it.hits_per_second = 20),
            60.0,
            8000.0,
        ),
        (
            "Hertzian contact",
            usual.with(|it| it.document.strike.contact.model = ContactModel::Hertzian),
            75.0,
            6100.0,
        ),
        (
            "Draft quality",
            usual.with(|it| it.document.quality = Quality::Draft),
            45.0,
            4400.0,
        ),
        (
            "High quality",
            usual.with(|it| it.document.quality = Quality::High),
            70.0,
            6900.0,
        ),
    ];
    let print = |work: &str, playing: Playing, target, baseline| {
        report.print(Row {
            work,
            unit: "ns/sample",
            measured: playing.ns_per_sample(),
            target,
            baseline,
        });
    };
    for (work, playing, target, baseline) in stated {
        print(work, playing, Some(target), Some(baseline));
    }
    report.print(Row {
        work: "A hit with changed knobs",
        unit: "µs",
        measured: changed_knobs_us(&usual.document),
        target: Some(40.0),
        baseline: Some(8200.0),
    });
    for (work, json) in [
        (
            "Factory kick",
            include_bytes!("../../presets/drums/kick.json").as_slice(),
        ),
        (
            "Factory snare",
            include_bytes!("../../presets/drums/snare.json"),
        ),
        (
            "Factory floor tom",
            include_bytes!("../../presets/drums/tom-floor.json"),
        ),
    ] {
        let times = measured(json);
        let work = match times.rings_until_next_hit {
            true => work.to_owned(),
            false => format!("{work}, which ends before the next hit"),
        };
        for (work, unit, measured, target) in [
            (work.as_str(), "ns", times.sample_ns, 40.0),
            ("The same, a hit", "µs", times.hit_ns / 1e3, 80.0),
        ] {
            report.print(Row {
                work,
                unit,
                measured,
                target: Some(target),
                baseline: None,
            });
        }
    }
    for (work, json) in [
        (
            "Wide-band tom",
            include_bytes!("../tests/physical/released/tom-high.json").as_slice(),
        ),
        (
            "Wide-band snare",
            include_bytes!("../tests/physical/released/snare.json"),
        ),
    ] {
        let document = Document::from_json(json).expect("a valid drum");
        let measured = changed_knobs_us(&document);
        print(
            work,
            usual.with(|it| it.document = document),
            Some(40.0),
            None,
        );
        report.print(Row {
            work: "The same, a hit with changed knobs",
            unit: "µs",
            measured,
            target: Some(80.0),
            baseline: None,
        });
    }
    for (work, playing) in [
        ("8-inch tom", with_knobs(&[("size", 0.2032)])),
        (
            "18-inch tom, loose and open",
            with_knobs(&[("size", 0.457), ("b.tune", 600.0), ("damp", 0.4)]),
        ),
        (
            "4-inch drum, tight",
            with_knobs(&[("size", 0.1), ("b.tune", 3500.0)]),
        ),
        (
            "Ghost notes on a dead drum",
            with_knobs(&[("damp", 4.0)]).with(|it| it.velocity = 0.02),
        ),
        ("Blocks of one sample", usual.with(|it| it.block = 1)),
        ("At 192 kHz", usual.with(|it| it.rate_hz = 192_000)),
        (
            "Without AVX2",
            usual.with(|it| it.level = Level::baseline()),
        ),
    ] {
        print(work, playing, None, None);
    }
}
