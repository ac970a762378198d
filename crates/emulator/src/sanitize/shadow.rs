//! The last accesses to each word of memory, in twice the word's size for each kind that occurs.

use rustc_hash::FxHashMap;

pub const WORD: u64 = 4;
const PAGE_WORDS: usize = 256;

/// One access to part of a word, packed into 64 bits. All zeros is no access.
#[derive(Clone, Copy, Default)]
pub struct Record(u64);

impl Record {
    pub const THREADS: u32 = 1 << 22;
    pub const TIMES: u32 = 1 << 22;
    pub const SITES: usize = 1 << 15;
    const REPEATED: u64 = 1 << 4;

    /// An access that has yet to be given its bytes.
    pub fn new(thread: u32, time: u32, site: u16) -> Self {
        Self(u64::from(thread) << 42 | u64::from(time) << 20 | u64::from(site) << 5)
    }

    /// The access to the bytes of a word that are in a mask of four bits.
    pub fn to_bytes(self, bytes: u64) -> Self {
        Self(self.0 | bytes)
    }

    /// Marks a write that raced only to store what was already there.
    pub fn repeated(self) -> Self {
        Self(self.0 | Self::REPEATED)
    }

    pub fn is_repeated(self) -> bool {
        self.0 & Self::REPEATED != 0
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 & 0xf != 0
    }

    pub fn thread(self) -> u32 {
        (self.0 >> 42) as u32
    }

    pub fn time(self) -> u32 {
        (self.0 >> 20) as u32 % Self::TIMES
    }

    pub fn site(self) -> usize {
        (self.0 >> 5) as usize % Self::SITES
    }
}

#[derive(Clone, Copy)]
pub enum Slot {
    Write,
    /// The oldest read that no later one has followed.
    Read,
    /// The latest read that was unordered with that one.
    OtherRead,
}

#[derive(Default)]
struct Page([Option<Box<[Record; PAGE_WORDS]>>; 3]);

/// The records of one word.
pub struct History<'a> {
    page: &'a mut Page,
    index: usize,
}

impl History<'_> {
    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Record {
        self.page.0[slot as usize]
            .as_ref()
            .map_or(Record::default(), |records| records[self.index])
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, record: Record) {
        let empty = || Box::new([Record::default(); PAGE_WORDS]);
        self.page.0[slot as usize].get_or_insert_with(empty)[self.index] = record;
    }
}

#[derive(Default)]
pub struct Shadow {
    pages: Vec<Page>,
    indices: FxHashMap<u64, usize>,
    /// The number and index of the page used last.
    recent: Option<(u64, usize)>,
}

impl Shadow {
    /// The history of the word with this number.
    #[inline(always)]
    pub fn history(&mut self, word: u64) -> History<'_> {
        let number = word / PAGE_WORDS as u64;
        let page = match self.recent {
            Some((recent, page)) if recent == number => page,
            _ => self.find_page(number),
        };
        History {
            page: &mut self.pages[page],
            index: word as usize % PAGE_WORDS,
        }
    }

    fn find_page(&mut self, number: u64) -> usize {
        let page = *self.indices.entry(number).or_insert_with(|| {
            self.pages.push(Page::default());
            self.pages.len() - 1
        });
        self.recent = Some((number, page));
        page
    }

    /// Forgets the accesses to memory that has a new owner.
    pub fn clear(&mut self, start: u64, size: u64) {
        for word in start / WORD..(start + size).div_ceil(WORD) {
            let History { page, index } = self.history(word);
            page.0
                .iter_mut()
                .flatten()
                .for_each(|records| records[index] = Record::default());
        }
    }
}
