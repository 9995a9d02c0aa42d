//! The lines about features in all files of a baseline. An area's record is made from them when it is asked for.

use super::{
    catalog::Catalog,
    claims::{self, Claims, NOTHING, REVISION},
    doubts::Doubts,
    matching::{Memo, Texts},
    sheet::Line,
};
use crate::{base::CaseName, results::Conditions};
use std::{collections::HashMap, path::PathBuf, sync::Arc};

#[derive(Default)]
pub(super) struct ClaimLines {
    features: Texts,
    /// The area of a claimed feature, or the witness of an unclaimed one.
    places: Texts,
    /// The index of each line's file, its number in that, and whether it is a claim.
    lines: Vec<(u32, u32, bool)>,
    records: Memo<Option<Arc<Claims>>>,
}

struct ClaimLine<'a> {
    feature: &'a str,
    place: &'a str,
    area: &'a str,
    is_claim: bool,
    file: usize,
    number: usize,
}

impl ClaimLines {
    /// Keeps the line, if it is about a feature.
    pub fn add(&mut self, (file, number): (usize, usize), line: &Line) {
        if let Line::Claimed { feature, area: place } | Line::Unclaimed { feature, witness: place } = line {
            self.features.push(feature);
            self.places.push(place);
            self.lines.push((file as u32, number as u32, matches!(line, Line::Claimed { .. })));
        }
    }

    fn iter(&self) -> impl Iterator<Item = ClaimLine<'_>> {
        (0..).zip(&self.lines).map(|(id, &(file, number, is_claim))| {
            let (feature, place) = (self.features.get(id), self.places.get(id));
            let area = if is_claim { place } else { CaseName::parse(place).area };
            ClaimLine { feature, place, area, is_claim, file: file as usize, number: number as usize }
        })
    }

    /// An area's record, if it has one.
    pub fn of(&self, area: &str) -> Option<Arc<Claims>> {
        self.records.get(area, || {
            let mut lines = self.iter().filter(|line| line.area == area).peekable();
            lines.peek()?;
            Some(Claims::new(area, lines.map(|line| (line.feature, line.is_claim))).into())
        })
    }

    /// Finds the lines whose area or case is none.
    pub fn find_unmatched(&self, paths: &[PathBuf], catalog: &Catalog, doubts: &mut Doubts) {
        for ClaimLine { place, file, number, .. } in self.iter() {
            if !catalog.has_area(place) && !catalog.has(place) && catalog.would_have(&format!("{place}.")) {
                doubts.unmatched(&paths[file], number, place);
            }
        }
    }

    /// Finds the lines whose feature no case of their area needs.
    pub fn find_unknown(&self, paths: &[PathBuf], conditions: &Conditions, doubts: &mut Doubts) {
        let mut first_release = HashMap::new();
        for ClaimLine { feature, area, is_claim, file, number, .. } in self.iter() {
            let Some(features) = conditions.features.get(area) else { continue };
            // The first release also wrote conditions and switches as features that a device lacks.
            let is_old = !is_claim
                && ([REVISION, "a device", "--"].iter().any(|start| feature.starts_with(start))
                    || feature.ends_with(" or older")
                    || first_release
                        .entry(area)
                        .or_insert_with(|| claims::of_first_release(area, "9"))
                        .contains(feature));
            if !is_old && feature != NOTHING && !features.contains_key(feature) {
                doubts.add(&paths[file], number, "names no feature of its area", feature);
            }
        }
    }
}
