//! Building blocks that voices share.
