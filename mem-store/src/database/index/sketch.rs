//! The vector index: one bit for each component, from which a cosine is estimated.
//!
//! A block of vectors is stored as its centre `c` and, for each vector `v`, the signs of `v - c`.
//! For a query `q`, `q·v = q·c + c·(v - c) + (q - c)·(v - c)`. The first term is shared, the second
//! is stored, and only the third, which is small, is estimated from the signs. Each block has its
//! own centre, so nothing here depends on the model.

use mem_core::Embedding;
use rusqlite::{Connection, Result, params};

use super::{Slot, cached, vectors};

/// A block covers 1,024 slots. It is rebuilt whole when one of them changes, in about 2 ms.
const OFFSET_BITS: u32 = 10;
/// Before a vector's signs come its offset in the block, `c·(v - c)` and the weight of one sign.
const HEAD: usize = 2 + 4 + 4;

pub(in crate::database) fn block(slot: Slot) -> i64 {
    slot.0 >> OFFSET_BITS
}

pub(in crate::database) fn rebuild(db: &Connection, block: i64) -> Result<()> {
    let first = block << OFFSET_BITS;
    let mut select = db.prepare_cached(
        "SELECT slot, vectors FROM index_entries WHERE slot >= ? AND slot < ? AND vectors NOT NULL",
    )?;
    let mut rows = select.query([first, first + (1 << OFFSET_BITS)])?;
    let mut members = Vec::new();
    while let Some(row) = rows.next()? {
        let offset = (row.get::<_, i64>(0)? - first) as u16;
        members.extend(vectors::unpack(row.get_ref(1)?.as_blob()?).map(|vector| (offset, vector)));
    }
    if members.is_empty() {
        cached::execute(db, "DELETE FROM index_sketches WHERE block = ?", [block])
    } else {
        cached::execute(
            db,
            "REPLACE INTO index_sketches VALUES (?, ?)",
            params![block, encode(&members)],
        )
    }
}

/// Tells `each` the position and the estimated cosine of every vector in `partition`.
pub(in crate::database) fn scan(
    db: &Connection,
    partition: i64,
    query: &Embedding,
    mut each: impl FnMut(usize, f32),
) -> Result<()> {
    let slots = Slot::all_in(partition);
    let mut select = db.prepare_cached(
        "SELECT block, sketch FROM index_sketches WHERE block >= ? AND block < ?",
    )?;
    let mut rows = select.query([block(Slot(slots.start)), block(Slot(slots.end))])?;
    let mut sums = vec![[0.0; 256]; query.values().len().div_ceil(8)];
    while let Some(row) = rows.next()? {
        let start = Slot(row.get::<_, i64>(0)? << OFFSET_BITS).position();
        estimate(row.get_ref(1)?.as_blob()?, query.values(), &mut sums, |offset, cosine| {
            each(start + offset, cosine)
        });
    }
    Ok(())
}

fn encode(members: &[(u16, Embedding)]) -> Vec<u8> {
    let mut centre = vec![0.0; members[0].1.values().len()];
    for (_, vector) in members {
        for (mean, value) in centre.iter_mut().zip(vector.values()) {
            *mean += value / members.len() as f32;
        }
    }
    let mut sketch: Vec<u8> = centre.iter().flat_map(|mean| mean.to_le_bytes()).collect();
    for (offset, vector) in members {
        let rest: Vec<f32> =
            vector.values().iter().zip(&centre).map(|(value, mean)| value - mean).collect();
        let (mut along, mut squares, mut magnitudes) = (0.0_f32, 0.0_f32, f32::MIN_POSITIVE);
        for (part, mean) in rest.iter().zip(&centre) {
            along += part * mean;
            squares += part * part;
            magnitudes += part.abs();
        }
        sketch.extend(offset.to_le_bytes());
        sketch.extend(along.to_le_bytes());
        // With this weight, the estimate is exact for a query that equals the vector.
        sketch.extend((squares / magnitudes).to_le_bytes());
        sketch.extend(rest.chunks(8).map(|eight| {
            eight.iter().rev().fold(0, |byte, &part| byte << 1 | u8::from(part > 0.0))
        }));
    }
    sketch
}

/// `sums` is room for a table that gives, for each byte of signs, the sum of its eight signed components.
fn estimate(
    sketch: &[u8],
    query: &[f32],
    sums: &mut [[f32; 256]],
    mut each: impl FnMut(usize, f32),
) {
    let Some((centre, members)) = sketch.split_at_checked(4 * query.len()) else { return };
    let centre = centre.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    let shared: f32 = centre.clone().zip(query).map(|(mean, value)| mean * value).sum();
    let rest: Vec<f32> = centre.zip(query).map(|(mean, value)| value - mean).collect();
    for (table, eight) in sums.iter_mut().zip(rest.chunks(8)) {
        table[0] = -eight.iter().sum::<f32>();
        for (bit, part) in eight.iter().enumerate() {
            let (without, with) = table.split_at_mut(1 << bit);
            with.iter_mut().zip(without).for_each(|(with, without)| *with = *without + 2.0 * part);
        }
    }
    for member in members.chunks_exact(HEAD + sums.len()) {
        let Some((&[o0, o1, a0, a1, a2, a3, w0, w1, w2, w3], signs)) =
            member.split_first_chunk::<HEAD>()
        else {
            return;
        };
        let signed: f32 =
            sums.iter().zip(signs).map(|(table, &byte)| table[usize::from(byte)]).sum();
        let (along, weight) =
            (f32::from_le_bytes([a0, a1, a2, a3]), f32::from_le_bytes([w0, w1, w2, w3]));
        each(u16::from_le_bytes([o0, o1]).into(), shared + along + weight * signed);
    }
}
