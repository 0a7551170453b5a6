//! Large buffers that are quick to fill.

use std::mem::MaybeUninit;

use rayon::prelude::*;

/// `count` zeros, on huge pages if they are many.
pub fn large_zeros<T: Clone + Default>(count: usize) -> Vec<T> {
    on_huge_pages(vec![T::default(); count])
}

/// An empty vector with room for `count` items, on huge pages if they are many.
pub fn room<T>(count: usize) -> Vec<T> {
    on_huge_pages(Vec::with_capacity(count))
}

/// `count` items, written in parallel. `fill` gets each stretch of `part` zeros, and its start.
///
/// ```
/// let starts = fitcheck_core::bulk::filled(5, 2, |start, part| part.fill(start));
/// assert_eq!(starts, [0, 0, 2, 2, 4]);
/// ```
#[expect(unsafe_code)]
pub fn filled<T: Copy + Default + Send>(
    count: usize,
    part: usize,
    fill: impl Fn(usize, &mut [T]) + Sync,
) -> Vec<T> {
    let (mut items, part) = (room(count), part.max(1));
    // Clearing each part as it is needed saves a pass over the memory on one thread.
    let parts = items.spare_capacity_mut()[..count].par_chunks_mut(part);
    parts.enumerate().for_each(|(index, items)| {
        items.fill(MaybeUninit::new(T::default()));
        // SAFETY: every item was written just above.
        fill(index * part, unsafe { items.assume_init_mut() });
    });
    // SAFETY: the parts cover the first `count` items, and each has been written.
    unsafe { items.set_len(count) };
    items
}

/// Taking memory 4 kB at a time costs more than computing what goes in it. Only Linux is asked.
#[cfg_attr(target_os = "linux", expect(unsafe_code))]
fn on_huge_pages<T>(buffer: Vec<T>) -> Vec<T> {
    #[cfg(target_os = "linux")]
    if size_of::<T>() > 0 {
        const HUGE_PAGE: usize = 2 << 20;
        let skipped = buffer.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let bytes = (buffer.capacity() * size_of::<T>()).saturating_sub(skipped);
        if bytes >= HUGE_PAGE {
            let start = buffer.as_ptr().wrapping_byte_add(skipped).cast_mut();
            // SAFETY: the range lies in memory that we own, and this advice changes no contents.
            unsafe {
                libc::madvise(start.cast(), bytes / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE)
            };
        }
    }
    buffer
}
