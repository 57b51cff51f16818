//! Showing text that came from a user's file or arguments.

/// The text, less any character that would act on a terminal or break an SVG file.
pub fn printable(text: &str) -> String {
    let is_unprintable = |it: char| it.is_control() || matches!(it, '\u{FFFE}' | '\u{FFFF}');
    text.replace(is_unprintable, "\u{FFFD}")
}
