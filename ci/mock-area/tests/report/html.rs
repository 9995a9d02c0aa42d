//! Each test opens the same `report.html` in a browser of its own.

use crate::{browser::Browser, common::*};
use serde_json::json;
use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

const BASELINE: &str =
    "#unclaimed: nothing (mock)\n# Ends early.\nmock.exits.n=1,Crash\n# Mended.\nmock.passes.n=0,Fail\n";

static OUT: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("report");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("mock.csv"), BASELINE).unwrap();
    fs::write(folder.join("flakes.txt"), "fails_by_seed").unwrap();
    let tests = "copies races passes warns exits fails_by_seed panics hangs.n=1 returns_early";
    let ran = run(
        mock(&format!("--host --seed 5 --timeout 4 --baseline . --out out {tests}")).current_dir(&folder)
    );
    assert_eq!(ran.code, Some(1), "{}", ran.stderr);
    folder.join("out")
});

#[test]
fn each_count_shows_its_cases_and_back_shows_the_view_before() {
    let mut page = Browser::at(&OUT);
    let overview = page.text();
    let counts = [
        ("Skip", 7),
        ("Pass", 24),
        ("Warn", 1),
        ("KnownFlake", 1),
        ("KnownFault", 1),
        ("UnexpectedPass", 1),
        ("LostFeature", 1),
        ("Fail", 3),
        ("Crash", 1),
        ("Timeout", 1),
        ("Missing", 1),
    ];
    for (verdict, count) in counts {
        page.click(&format!("#totals a[href$='%3A{verdict}']"), "");
        page.shows(&[&format!("|{count} case{} found|{verdict}|", if count == 1 { "" } else { "s" })]);
        page.back();
        assert_eq!(page.text(), overview);
    }
    page.search("warns");
    let found = page.text();
    page.click("#links a", "Skips");
    page.back();
    assert!(page.text() == found && found != overview);
    page.back();
    assert_eq!(page.text(), overview);
}

#[test]
fn a_search_finds_known_crashes_shown_text_whole_values_and_maps() {
    let mut page = Browser::at(&OUT);
    for (query, found) in [
        ("Crash", "|2 cases found|Crash|mock.copies.kind=1d.way=out.n=3|"),
        ("Crash exits", "|1 case found|KnownFault|Crash|mock.exits.n=1|"),
        ("signal: 6", "|1 case found|Crash|"),
        ("signal: 3", "|0 cases found|"),
        ("Ends early", "|1 case found|KnownFault|"),
        ("kind=1d", "|8 cases found|"),
        ("impact:program copies", "|4 cases found|"),
        ("impact:program exits", "|1 case found|KnownFault|"),
        ("copies", "|1d|1d_array|2d|in|4 Pass|4 Pass|4 Skip|out|4 of 4|3 Fail, 1 Crash|4 Pass|"),
    ] {
        page.search(query);
        page.shows(&[found]);
    }
}

#[test]
fn the_address_holds_the_axes_the_cell_and_the_case() {
    let mut page = Browser::at(&OUT);
    let start = page.address();
    page.click(".cell", "4 of 4");
    page.shows(&["|Cases with kind=1d way=out|Crash|"]);
    page.eval("Object.assign(document.querySelectorAll('select')[1], { value: 'n' }).onchange()");
    assert!(!page.text().contains("Cases with"), "the list is stale");
    page.click(".cell", "1 Crash");
    page.open("kind=1d.way=in.n=3");
    page.shows(&["|Cases with kind=1d n=3|Crash|", "|Took "]);
    let (address, view) = (page.address(), page.text());
    page.load(&address);
    assert_eq!(page.text(), view);

    for (odd, shown) in [("100%", "|0 cases found|"), ("?tests/mock.copies/axes=a+b&x/y=%", "|4 of 4|")] {
        page.load(&format!("{start}#{odd}"));
        page.shows(&[shown]);
    }
}

#[test]
fn the_keyboard_copies_a_replay_command() {
    let mut page = Browser::at(&OUT);
    page.search("mock.copies.kind=1d.way=out.n=0");
    page.focus("#cases summary", "");
    let is_there = (0..5).any(|_| {
        page.press(json!({ "key": "Tab", "windowsVirtualKeyCode": 9 }));
        page.eval("document.activeElement.textContent") == "Copy"
    });
    assert!(is_there);
    page.press(json!({ "key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r" }));
    page.eval("document.querySelector('#search').select()");
    page.press(json!({ "key": "v", "modifiers": 2, "windowsVirtualKeyCode": 86 }));
    let evidence = records(&OUT).remove("copies.kind=1d.way=out.n=0").unwrap().outcome.evidence.unwrap();
    assert_eq!(page.eval("document.querySelector('#search').value"), evidence.replay);
}

#[test]
fn skips_have_a_total_per_feature_and_histograms_name_what_is_forbidden() {
    let mut page = Browser::at(&OUT);
    page.click("#links a", "Skips");
    assert_eq!(page.eval("document.querySelector('#skips').getBoundingClientRect().top < innerHeight"), true);
    page.shows(&["|planes|7|4|exits|3|0|"]);
    page.click("#skips a", "3");
    page.shows(&["|3 cases found|Skip|mock.copies.kind=2d.way=out."]);
    page.click("#links a", "Histograms");
    page.click("#histograms summary", "mock.races");
    page.shows(&[
        "|r0=0 r1=0|0|forbidden|",
        "The control is the same program",
        "|r0=0 r1=0|7|weak, and allowed here|",
    ]);
}
