//! Timing for the benchmarks: the least CPU time of several runs, against targets that are scaled
//! to the machine by a yardstick.

use std::hint::black_box;

use cpu_time::{ProcessTime, ThreadTime};

/// What the yardstick took on the machine where the baselines and targets were stated.
const STATED_YARDSTICK_NS: f64 = 1.86;

/// The least CPU time, in nanoseconds, that `work` takes in `runs` runs on this thread.
pub fn least_ns(runs: usize, mut work: impl FnMut()) -> f64 {
    let mut time = || {
        let start = ThreadTime::now();
        work();
        start.elapsed().as_secs_f64() * 1e9
    };
    (0..runs).map(|_| time()).fold(f64::INFINITY, f64::min)
}

/// Like [`least_ns`], for the CPU time that the other threads take while `wait` runs on this one.
pub fn least_ns_elsewhere(runs: usize, mut wait: impl FnMut()) -> f64 {
    let mut time = || {
        let start = ProcessTime::now();
        let here_ns = least_ns(1, &mut wait);
        start.elapsed().as_secs_f64() * 1e9 - here_ns
    };
    (0..runs).map(|_| time()).fold(f64::INFINITY, f64::min)
}

/// One measured figure, where less is better.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// What was timed.
    pub work: &'a str,
    /// The unit of the three figures.
    pub unit: &'a str,
    /// The figure on this machine.
    pub measured: f64,
    /// The stated target, before scaling.
    pub target: Option<f64>,
    /// The stated figure of the implementation that we compare with, before scaling.
    pub baseline: Option<f64>,
}

/// A table of timings, printed row by row in Markdown.
#[derive(Debug)]
pub struct Report {
    /// This machine's yardstick over the stated one.
    scale: f64,
}

impl Report {
    /// Times the yardstick, one step of a dependent multiply-and-add chain, and prints the heading.
    pub fn start(title: &str) -> Self {
        const STEPS: usize = 2_000_000;
        let chain = || {
            let (a, b) = black_box((0.999_f64, 0.001_f64));
            black_box((0..STEPS).fold(0.5, |x, _| x * a + b));
        };
        let yardstick_ns = least_ns(15, chain) / STEPS as f64;
        let scale = yardstick_ns / STATED_YARDSTICK_NS;
        println!(
            "\n{title}: yardstick {yardstick_ns:.2} ns, stated figures scaled by {scale:.2}\n"
        );
        println!("| Work | Measured | Target | Stated baseline | Ratio |\n|-|-|-|-|-|");
        Self { scale }
    }

    /// Prints one row, with its target and baseline scaled to this machine.
    pub fn print(&self, row: Row<'_>) {
        let figure = |value: f64| {
            let decimals = (2.0 - value.log10().floor()).clamp(0.0, 4.0) as usize;
            format!("{value:.decimals$} {}", row.unit)
        };
        let target = row.target.map_or_else(String::new, |stated| {
            let target = stated * self.scale;
            let verdict = if row.measured <= target {
                "met"
            } else {
                "MISSED"
            };
            format!("{}, {verdict}", figure(target))
        });
        let baseline = row.baseline.map(|stated| stated * self.scale);
        println!(
            "| {} | {} | {target} | {} | {} |",
            row.work,
            figure(row.measured),
            baseline.map_or_else(String::new, figure),
            baseline.map_or_else(String::new, |time| format!("{:.1}×", time / row.measured)),
        );
    }
}
