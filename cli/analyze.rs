//! `batterhead analyze`.

mod tables;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use batterhead_offline::analysis::drum::Physics;
use batterhead_offline::analysis::plot::{self, Entry};
use batterhead_offline::analysis::series::{self, Trend};
use batterhead_offline::analysis::{Features, bands, timbre};
use batterhead_offline::files::{self, Kind};
use clap::Args;
use serde::Serialize;

use crate::subject::{self, Measuring, Subject};

#[derive(Args)]
pub struct Arguments {
    /// Audio files, drum documents, pad files or models; three or more are also related as takes
    #[arg(value_name = "HIT", required = true)]
    hits: Vec<PathBuf>,
    /// Also draw the measurements
    #[arg(long, value_name = "OUT.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    measuring: Measuring,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    band_centres_hz: &'static [f64],
    window_edges_seconds: &'static [f64],
    envelope_frame_seconds: f64,
    hits: Vec<Hit>,
    trends: Vec<Trend>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hit {
    name: String,
    is_clipped: bool,
    ending_db: f64,
    next_hit_seconds: Option<f64>,
    late_start_seconds: Option<f64>,
    had_background: bool,
    channel: Option<usize>,
    #[serde(flatten)]
    features: Features,
    physics: Option<Physics>,
}

impl Hit {
    fn measure(path: &Path, velocity: f64) -> Result<Self> {
        let Subject {
            name,
            recording,
            drum,
        } = Subject::find(path, velocity)?;
        let physics = drum.map(|drum| Physics::of(&drum, velocity));
        Ok(Self {
            physics: physics.transpose().with_context(|| name.clone())?,
            name,
            is_clipped: recording.is_clipped,
            ending_db: recording.ending_db,
            next_hit_seconds: recording.next_hit_seconds,
            late_start_seconds: recording.late_start_seconds,
            had_background: recording.had_background,
            channel: recording.channel.map(|index| index + 1),
            features: Features::of(&recording),
        })
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if let Some(plot) = &arguments.plot {
        for input in &arguments.hits {
            files::keep_apart(plot, input, "an input")?;
        }
        files::check_replaceable(plot, Kind::Svg)?;
    }
    let measure = |path: &PathBuf| Hit::measure(path, arguments.measuring.velocity);
    let hits: Vec<Hit> = arguments.hits.iter().map(measure).collect::<Result<_>>()?;
    if let Some(path) = &arguments.plot {
        let entries = hits.iter().map(|hit| Entry {
            name: &hit.name,
            features: &hit.features,
            physics: hit.physics.as_ref(),
        });
        plot::save(path, &Vec::from_iter(entries))?;
    }
    let takes = Vec::from_iter(hits.iter().map(|hit| &hit.features));
    if series::look_normalised(&takes) {
        eprintln!(
            "note: the takes peak at one level, so loudness may not show how hard they were struck; \
             name them from soft to hard and read the correlation with their order"
        );
    }
    let report = Report {
        band_centres_hz: &bands::CENTRES_HZ,
        window_edges_seconds: &timbre::WINDOW_EDGES_SECONDS,
        envelope_frame_seconds: timbre::ENVELOPE_FRAME_SECONDS,
        trends: series::trends(&takes),
        hits,
    };
    if arguments.measuring.json {
        subject::print_json(report)
    } else {
        let mut out = io::BufWriter::new(io::stdout());
        tables::report(&mut out, &report)?;
        Ok(out.flush()?)
    }
}
