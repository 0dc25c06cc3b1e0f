//! A memory's vectors in one byte for each component, which ranks as well as four.

use mem_core::Embedding;

/// The dimension as two bytes, then the components of each vector. No scale is kept, as a vector
/// is brought back to length one when it is read.
pub(in crate::database) fn pack(passages: &[Embedding]) -> Vec<u8> {
    let dimension = passages.first().map_or(0, |first| first.values().len()) as u16;
    let components = passages.iter().flat_map(|passage| {
        let values = passage.values();
        let largest = values.iter().map(|value| value.abs()).fold(f32::MIN_POSITIVE, f32::max);
        values.iter().map(move |value| (value / largest * 127.0).round() as i8 as u8)
    });
    dimension.to_le_bytes().into_iter().chain(components).collect()
}

pub(in crate::database) fn unpack(packed: &[u8]) -> impl Iterator<Item = Embedding> {
    let (dimension, components) = packed
        .split_first_chunk()
        .map_or((1, packed), |(head, rest)| (u16::from_le_bytes(*head).max(1), rest));
    components
        .chunks_exact(dimension.into())
        .map(|vector| Embedding::new(vector.iter().map(|&byte| f32::from(byte as i8)).collect()))
}
