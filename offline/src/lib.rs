//! MIDI and audio files, and rendering to disk.
