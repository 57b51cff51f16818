//! How the modes of a bank are grouped.

/// Rows that ring together: as many as fit in the registers.
pub const GROUP_ROWS: usize = 6;
pub(super) const MOST_GROUPS: usize = 32;
