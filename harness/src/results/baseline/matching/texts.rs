//! Many short texts in one allocation.

/// They are numbered from 0.
#[derive(Clone, Debug, Default)]
pub struct Texts {
    all: String,
    ends: Vec<u32>,
}

impl Texts {
    /// Adds a text, and gives its number.
    pub fn push(&mut self, text: &str) -> u32 {
        self.all += text;
        self.ends.push(self.all.len().try_into().expect("a baseline is smaller than 4 GiB"));
        self.count() - 1
    }

    pub fn get(&self, id: u32) -> &str {
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.all[start as usize..self.ends[id as usize] as usize]
    }

    pub fn count(&self) -> u32 {
        self.ends.len() as u32
    }

    pub fn bytes(&self) -> usize {
        self.all.len()
    }
}
