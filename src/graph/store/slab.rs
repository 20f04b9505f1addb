//! Values under small, stable ids.
//!
//! The slab is paged, so that growth never copies and memory is freed when a large graph shrinks.

use super::id::Id;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

const PAGE_SIZE: usize = u32::BITS as usize;

struct Page<T> {
    /// One bit for each slot that is in use.
    occupancy: u32,
    /// Empty while no slot is in use.
    slots: Box<[Option<T>]>,
}

pub struct Slab<I, T> {
    pages: Vec<Page<T>>,
    non_full_pages: Vec<usize>,
    /// The slots of the last page that became empty, so that repeatedly inserting and removing
    /// the only value of a page does not allocate.
    cached_slots: Option<Box<[Option<T>]>>,
    id_type: PhantomData<I>,
}

impl<I, T> Default for Slab<I, T> {
    fn default() -> Self {
        Self {
            pages: Vec::new(),
            non_full_pages: Vec::new(),
            cached_slots: None,
            id_type: PhantomData,
        }
    }
}

impl<I: Id, T> Slab<I, T> {
    pub fn insert(&mut self, value: T) -> I {
        if self.non_full_pages.is_empty() {
            self.non_full_pages.push(self.pages.len());
            self.pages.push(Page { occupancy: 0, slots: Box::default() });
        }
        let page_index = self.non_full_pages[self.non_full_pages.len() - 1];
        let page = &mut self.pages[page_index];
        if page.occupancy == 0 {
            let allocate_slots = || (0..PAGE_SIZE).map(|_| None).collect();
            page.slots = self.cached_slots.take().unwrap_or_else(allocate_slots);
        }
        let slot_index = page.occupancy.trailing_ones() as usize;
        page.slots[slot_index] = Some(value);
        page.occupancy |= 1 << slot_index;
        if page.occupancy == u32::MAX {
            self.non_full_pages.pop();
        }
        I::from_index(page_index * PAGE_SIZE + slot_index)
    }

    pub fn remove(&mut self, id: I) -> T {
        let (page_index, slot_index) = (id.index() / PAGE_SIZE, id.index() % PAGE_SIZE);
        let page = &mut self.pages[page_index];
        let value = page.slots[slot_index].take().expect("the slot of `id` is occupied");
        if page.occupancy == u32::MAX {
            self.non_full_pages.push(page_index);
        }
        page.occupancy &= !(1 << slot_index);
        if page.occupancy == 0 {
            self.cached_slots = Some(std::mem::take(&mut page.slots));
        }
        value
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        let pages = self.pages.iter().enumerate();
        let slots =
            pages.flat_map(|(page_index, page)| (page_index * PAGE_SIZE..).zip(&*page.slots));
        slots.filter_map(|(index, slot)| Some((I::from_index(index), slot.as_ref()?)))
    }
}

impl<I: Id, T> Index<I> for Slab<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        self.pages[id.index() / PAGE_SIZE].slots[id.index() % PAGE_SIZE]
            .as_ref()
            .expect("the slot of `id` is occupied")
    }
}

impl<I: Id, T> IndexMut<I> for Slab<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        let page = &mut self.pages[id.index() / PAGE_SIZE];
        page.slots[id.index() % PAGE_SIZE].as_mut().expect("the slot of `id` is occupied")
    }
}
