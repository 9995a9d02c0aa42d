//! Headless Chromium, driven over its DevTools pipe. `CHROMIUM` names the browser if it is not `chromium` on `PATH`.
#![allow(dead_code, reason = "the tests of two crates each use a part")]

use serde_json::{Value, json};
use std::{
    env,
    io::{BufRead, BufReader, Read, Write},
    os::unix::fs::MetadataExt,
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};
use tempfile::TempDir;

/// A tab. An error in a script of its page fails the test.
pub struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    _profile: TempDir,
}

impl Browser {
    /// The report in `folder`.
    pub fn at(folder: &Path) -> Self {
        let mut browser = Self::new();
        browser.load_report(folder);
        browser
    }

    pub fn new() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --remote-debugging-pipe";
        // Chromium reads descriptor 3 and writes to 4.
        let mut child = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#])
            .arg(env::var_os("CHROMIUM").unwrap_or("chromium".into()))
            .args(flags.split(' '))
            // Its sandbox refuses to start as root.
            .args((profile.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self { child, replies, session: None, _profile: profile };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({ "id": 1, "method": method, "params": params });
        self.session.iter().for_each(|session| request["sessionId"] = session.clone());
        write!(self.child.stdin.as_ref().unwrap(), "{request}\0").expect("Chromium is installed");
        loop {
            let bytes = self.replies.by_ref().split(0).next().expect("Chromium is installed").unwrap();
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            let has_failed = reply["method"] == "Runtime.exceptionThrown" || !reply["error"].is_null();
            assert!(!has_failed && reply["result"]["exceptionDetails"].is_null(), "{request}: {reply}");
            if reply["id"] == 1 {
                return reply["result"].take();
            }
        }
    }

    pub fn eval(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    /// Opens an address afresh, as one that was pasted.
    pub fn load(&mut self, address: &str) {
        for url in ["about:blank", address] {
            self.call("Page.navigate", json!({ "url": url }));
            self.eval("document.readyState === 'complete' || new Promise((done) => (onload = () => done()))");
        }
    }

    pub fn load_report(&mut self, folder: &Path) {
        self.load(&format!("file://{}", folder.join("report.html").display()));
    }

    pub fn address(&mut self) -> String {
        self.eval("location.href").as_str().unwrap().into()
    }

    pub fn back(&mut self) {
        self.eval("new Promise((done) => (addEventListener('popstate', () => done()), history.back()))");
    }

    /// Calls a method of the first element with this selector and text.
    fn with(&mut self, selector: &str, text: &str, method: &str) {
        let (selector, text) = (json!(selector), json!(text));
        self.eval(&format!("[...document.querySelectorAll({selector})].find((it) => it.textContent.includes({text})).{method}"));
    }

    pub fn click(&mut self, selector: &str, text: &str) {
        self.with(selector, text, "click()");
    }

    pub fn focus(&mut self, selector: &str, text: &str) {
        self.with(selector, text, "focus()");
    }

    /// Opens the first fold with this text, unless it is open.
    pub fn open(&mut self, text: &str) {
        self.with(
            "summary",
            text,
            "closest('details').querySelector(':scope:not([open]) > summary')?.click()",
        );
    }

    /// Types a search in place of the last one.
    pub fn search(&mut self, query: &str) {
        self.with("#search", "", "select()");
        self.call("Input.insertText", json!({ "text": query }));
    }

    /// Presses a key, given as in `Input.dispatchKeyEvent`.
    pub fn press(&mut self, mut key: Value) {
        for kind in ["keyDown", "keyUp"] {
            key["type"] = kind.into();
            self.call("Input.dispatchKeyEvent", key.clone());
        }
    }

    /// The text of the page, with `|` between its nodes.
    pub fn text(&mut self) -> String {
        let text = "(function text(node) { return node.data ?? [...node.childNodes].map(text).filter(Boolean).join('|'); })";
        let parts = self.eval(&format!(
            "[...document.querySelectorAll('header, #totals, #links, #view')].map({text}).join('|')"
        ));
        format!("|{}|", parts.as_str().unwrap())
    }

    #[track_caller]
    pub fn shows(&mut self, parts: &[&str]) {
        let text = self.text();
        parts.iter().for_each(|part| assert!(text.contains(part), "no {part} in\n{text}"));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // This closes the pipe, on which Chromium ends.
        let _ = self.child.wait();
    }
}
