//! A buffer that starts on a cache line, so that no whole vector of it lies across two.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use super::chunk::Chunk;

/// It is used as a slice.
#[derive(Clone, Debug, Default)]
pub struct Aligned<T> {
    chunks: Box<[Chunk]>,
    length: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Aligned<T> {
    pub fn zeros(length: usize) -> Self {
        let count = (length * size_of::<T>()).div_ceil(size_of::<Chunk>());
        Self {
            chunks: bytemuck::zeroed_slice_box(count),
            length,
            element: PhantomData,
        }
    }
}

impl<T: Pod> FromIterator<T> for Aligned<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let values = Vec::from_iter(values);
        let mut buffer = Self::zeros(values.len());
        buffer.copy_from_slice(&values);
        buffer
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &bytemuck::must_cast_slice(&self.chunks)[..self.length]
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut bytemuck::must_cast_slice_mut(&mut self.chunks)[..self.length]
    }
}
