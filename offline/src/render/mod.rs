//! Renders a song to a stereo file and stems, in constant memory.

mod player;
mod stems;
mod survey;

use std::path::{Path, PathBuf};
use std::{fs, iter};

use batterhead_dsp::engine::{STEM_COUNT, Settings};
use batterhead_dsp::kit::Kit;
pub use player::{Player, Setup, Stereo};
pub use survey::Survey;

use self::stems::Stem;
use crate::error::{About, Cause, Error};
use crate::files;
use crate::song::Song;
use crate::wav::{Format, Writer};

const STEREO: u16 = 2;

/// Everything about one export.
#[derive(Clone, Copy, Debug)]
pub struct Export<'a> {
    /// What to play.
    pub song: &'a Song,
    /// What to play it on.
    pub kit: &'a Kit,
    /// How its MIDI is read.
    pub settings: Settings,
    /// The files' rate and depth.
    pub format: Format,
    /// The frames that the engine renders at a time, which changes no sample.
    pub block: usize,
    /// Where the mix goes.
    pub mix: &'a Path,
    /// A folder for a file from each pad that sounds, and from the echo, the overheads and the
    /// room. It is made if need be.
    pub stems: Option<&'a Path>,
}

/// What an export wrote.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The length of every file: up to the last sample of the last tail.
    pub frames: u64,
    /// The mix's peak amplitude before the ceiling.
    pub peak: f32,
    /// The stems.
    pub stems: Vec<PathBuf>,
    /// Other files beside them that are named as stems are.
    pub older_stems: Vec<PathBuf>,
}

impl Export<'_> {
    /// Counts the notes that will and will not be played.
    pub fn survey(&self) -> Survey {
        Survey::of(self.song, self.kit, self.settings, self.sample_rate_hz())
    }

    /// Renders and writes everything, telling `progress` the frames done so far. No file appears
    /// until all are complete. `survey` is that of [`Self::survey`].
    pub fn write(&self, survey: &Survey, progress: impl FnMut(u64)) -> Result<Outcome, Error> {
        self.format
            .check_length(STEREO, survey.last_sample)
            .about(self.mix)?;
        let Some(folder) = self.stems else {
            return self.write_files(survey, Vec::new(), progress);
        };
        let new_folders = Vec::from_iter(folder.ancestors().take_while(|folder| !folder.exists()));
        fs::create_dir_all(folder).about(folder)?;
        let stems = Stem::all(self.kit, survey, folder);
        self.write_files(survey, stems, progress).inspect_err(|_| {
            // Only empty folders go, and the first error is the one worth telling.
            new_folders
                .iter()
                .for_each(|folder| _ = fs::remove_dir(folder));
        })
    }

    fn write_files(
        &self,
        survey: &Survey,
        mut stems: Vec<Stem>,
        mut progress: impl FnMut(u64),
    ) -> Result<Outcome, Error> {
        stems
            .iter()
            .try_for_each(|stem| files::keep_apart(self.mix, &stem.path, "a stem"))?;
        let paths = iter::once(self.mix).chain(stems.iter().map(|stem| stem.path.as_path()));
        let mut writers = paths
            .map(|path| Writer::create(path, self.format, STEREO))
            .collect::<Result<Vec<_>, _>>()?;
        let mut mix = self.player(1)?;
        // The stems have an engine of their own, so that asking for them changes no bit of the mix.
        let mut apart = (!stems.is_empty())
            .then(|| self.player(STEM_COUNT).map(Player::into_stems))
            .transpose()?;

        let mut written = 0;
        while mix.position() <= survey.last_sample || mix.is_sounding() {
            let start = mix.position();
            let buses = apart.as_mut().map_or(&[][..], Player::next_block);
            let blocks =
                iter::once(&mix.next_block()[0]).chain(stems.iter().map(|stem| &buses[stem.bus]));
            // Silence is held back until sound follows it, so the files end where the tail does.
            let frames = blocks
                .clone()
                .map(Stereo::sounding_frames)
                .max()
                .unwrap_or(0);
            if frames > 0 {
                let held_back = (start - written) as usize * usize::from(STEREO);
                written = start + frames as u64;
                self.format.check_length(STEREO, written).about(self.mix)?;
                for (writer, block) in writers.iter_mut().zip(blocks) {
                    writer.write(iter::repeat_n(0.0, held_back))?;
                    writer.write(
                        block.left[..frames]
                            .iter()
                            .zip(&block.right)
                            .flat_map(|(&left, &right)| [left, right]),
                    )?;
                }
            }
            for stem in stems.iter_mut().filter(|stem| !stem.is_wanted) {
                stem.is_wanted = buses[stem.bus].sounding_frames() > 0;
            }
            progress(mix.position());
        }
        if written == 0 {
            return Err(Cause::Silent).about(self.mix);
        }
        let wanted = iter::once(true).chain(stems.iter().map(|stem| stem.is_wanted));
        let complete = (writers.into_iter().zip(wanted))
            .filter_map(|(writer, is_wanted)| is_wanted.then(|| writer.finish()))
            .collect::<Result<Vec<_>, _>>()?;
        complete
            .into_iter()
            .rev()
            .try_for_each(|file| file.commit())?;
        stems.retain(|stem| stem.is_wanted);
        Ok(Outcome {
            older_stems: self
                .stems
                .map_or_else(Vec::new, |folder| stems::others_in(folder, &stems)),
            frames: written,
            peak: mix.take_peak(),
            stems: stems.into_iter().map(|stem| stem.path).collect(),
        })
    }

    fn player(&self, buses: usize) -> Result<Player<'_>, Error> {
        let sample_rate_hz = self.sample_rate_hz();
        let setup = Setup {
            settings: self.settings,
            sample_rate_hz,
            block: self.block,
            buses,
        };
        Player::new(self.kit.clone(), setup, self.song.events(sample_rate_hz)).about(self.mix)
    }

    fn sample_rate_hz(&self) -> f64 {
        f64::from(self.format.sample_rate_hz)
    }
}
