//! The catalogue is well formed, and a name chooses from it.

use faulty_layer::{Area, catalogue, choose};
use std::collections::HashSet;

fn is_word(text: &str, extra: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || extra.contains(c))
}

#[test]
fn every_name_chooses_its_own_fault() {
    for fault in catalogue() {
        assert!(is_word(fault.name, ""), "{}", fault.name);
        assert!(
            choose(fault.name).unwrap().is_some_and(|chosen| std::ptr::eq(chosen, fault)),
            "{}",
            fault.name
        );
    }
}

#[test]
fn every_fault_has_a_clause_a_sentence_and_hints() {
    for fault in catalogue() {
        let (document, anchor) = fault.clause.split_once('#').unwrap();
        assert!(
            (["OpenCL_API", "OpenCL_C"].contains(&document) || document.starts_with("cl_"))
                && is_word(anchor, "-"),
            "{}",
            fault.name
        );
        assert!(fault.description.ends_with('.') && !fault.description.contains('\n'), "{}", fault.name);
        assert!(
            !fault.hints.is_empty() && fault.hints.iter().all(|hint| is_word(hint, "*")),
            "{}",
            fault.name
        );
    }
}

#[test]
fn every_area_has_its_share() {
    for area in Area::ALL {
        assert!(catalogue().iter().filter(|fault| fault.area == area).count() >= 25, "{}", area.name());
    }
}

#[test]
fn no_two_faults_rewrite_kernels_alike() {
    let mut seen = HashSet::new();
    for fault in catalogue() {
        assert!(fault.preamble.as_ref().is_none_or(|preamble| seen.insert(preamble)), "{}", fault.name);
    }
}

#[test]
fn nothing_and_none_choose_no_fault() {
    for value in ["", " ", "none", "None\r\n"] {
        assert!(choose(value).unwrap().is_none());
    }
}

#[test]
fn case_and_stray_spaces_do_not_matter() {
    assert_eq!(choose(" Offset_32_Bits\r\n").unwrap().unwrap().name, "offset_32_bits");
}

#[test]
fn an_unknown_name_is_an_error_that_quotes_it() {
    assert!(choose("offset_33_bits").err().unwrap().contains("\"offset_33_bits\""));
}
