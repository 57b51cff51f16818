//! The physically modelled two-headed drum.
