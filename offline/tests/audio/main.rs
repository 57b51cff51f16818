//! One-shots and spectrograms.

mod one_shots;
mod spectrogram;
