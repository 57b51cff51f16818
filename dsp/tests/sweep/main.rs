//! Every factory pad through the engine: no control makes it jump, and variation keeps it even.

mod bench;
mod continuity;
mod evenness;
