//! Batterhead without a DAW: audio out and MIDI in through JACK or the system's own drivers.

use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{env, iter, thread};

use batterhead_plugin::standalone::Store;
use batterhead_plugin::{Batterhead, Instrument, Stereo, Variant};
use nice_plug::prelude::{AudioIOLayout, nice_export_standalone_with_args};

/// The app may be ended without notice, by logging out or by Quit on a Mac.
const SAVING_PERIOD: Duration = Duration::from_secs(1);

/// The framework makes the plugin itself, once the devices are open, and hands it nothing.
static INSTRUMENT: OnceLock<Arc<Instrument>> = OnceLock::new();
static DEVICES_OPENED: OnceLock<()> = OnceLock::new();

/// The stereo plugin, with the instrument that was restored.
struct App;

impl Variant for App {
    const NAME: &str = Stereo::NAME;
    const DESCRIPTION: &str = Stereo::DESCRIPTION;
    const CLAP_ID: &str = Stereo::CLAP_ID;
    const VST3_CLASS_ID: [u8; 16] = Stereo::VST3_CLASS_ID;
    const LAYOUT: AudioIOLayout = Stereo::LAYOUT;

    fn instrument() -> Arc<Instrument> {
        DEVICES_OPENED.get_or_init(|| ());
        Arc::clone(INSTRUMENT.get_or_init(Arc::default))
    }
}

fn main() -> ExitCode {
    let Some(settings) = dirs::config_dir() else {
        eprintln!("error: cannot find the folder for this user's settings");
        return ExitCode::FAILURE;
    };
    let mut store = Store::new(settings.join("Batterhead"));
    let instrument = INSTRUMENT.get_or_init(Arc::default);
    store.restore(instrument).unwrap_or_else(warn);
    let given = Vec::from_iter(env::args().skip(1));
    let remembered = match given.is_empty() {
        true => store.devices().map_err(warn).unwrap_or_default(),
        false => Vec::new(),
    };

    let has_run = thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        let mut unkept = Some(&given);
        scope.spawn(move || {
            let mut was_failing = false;
            loop {
                let is_last = ended.recv_timeout(SAVING_PERIOD) != Err(RecvTimeoutError::Timeout);
                if let Some(given) = unkept.take_if(|_| DEVICES_OPENED.get().is_some()) {
                    store.keep_devices(given).unwrap_or_else(warn);
                }
                let failure = store.keep(instrument).err();
                let is_news = !std::mem::replace(&mut was_failing, failure.is_some());
                failure.into_iter().filter(|_| is_news).for_each(warn);
                if is_last {
                    break;
                }
            }
        });
        if remembered.is_empty() {
            run(&given)
        } else {
            run_as_before(&remembered)
        }
    });
    if has_run {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// A device that is unplugged today stays remembered for tomorrow.
fn run_as_before(remembered: &[String]) -> bool {
    eprintln!("As last time: {remembered:?}. Any arguments take the place of these.");
    run(remembered)
        || DEVICES_OPENED.get().is_none() && {
            warn("those devices cannot be opened, so this run has the system's own");
            run(&[])
        }
}

fn run(arguments: &[String]) -> bool {
    let name = iter::once(env!("CARGO_BIN_NAME").to_owned());
    nice_export_standalone_with_args::<Batterhead<App>, _>(name.chain(arguments.iter().cloned()))
}

fn warn(problem: impl std::fmt::Display) {
    eprintln!("warning: {problem}");
}
