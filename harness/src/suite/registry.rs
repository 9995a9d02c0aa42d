//! The tests of an area, and how one is declared.

use crate::{
    base::{Impact, Settings, name::is_word},
    device::Need,
    source::Unit,
    suite::{Ctx, Params, wimpy},
};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, cell::OnceCell, fmt::Write, time::Duration};

/// What a case asks of the cases around it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Company {
    #[default]
    Any,
    /// No other worker builds or runs meanwhile: for litmus tests and host-device overlap.
    Exclusive,
    /// A process and a context of its own: for cases after which the driver may do anything. A test's cases of
    /// misuse share one for as long as the driver refuses their calls, unless the test sets its `batch`.
    Isolated,
}

/// What holds for every case of a test.
pub(crate) struct Meta {
    pub name: String,
    pub description: String,
    pub spec: &'static str,
    pub also_checks: Vec<&'static str>,
    /// Tests of one family share batches.
    pub family: String,
    pub batch: Option<usize>,
    pub timeout: Option<Duration>,
    pub runs_on_host: bool,
    pub wimpy_pairs: bool,
}

/// A test with its parameter type erased. Cases are named by their index.
pub(crate) trait Family {
    fn meta(&self) -> &Meta;
    fn case_count(&self) -> usize;
    fn keys(&self) -> &'static [(&'static str, bool)];
    fn labels(&self, case: usize) -> Vec<Cow<'static, str>>;
    fn is_also_wimpy(&self, case: usize) -> bool;
    fn cost(&self, case: usize) -> u32;
    fn needs(&self, case: usize) -> Need;
    fn unit(&self, case: usize) -> Option<Unit>;
    fn company(&self, case: usize) -> Company;
    fn impact(&self, case: usize) -> Impact;
    fn run(&self, case: usize, t: &Ctx) -> Result<()>;
}

// What is generic is compiled once for each of hundreds of tests, so as little as possible is.
impl dyn Family + '_ {
    /// The part of the name after the test's.
    pub fn suffix(&self, case: usize) -> String {
        let mut suffix = String::new();
        for ((key, _), label) in self.keys().iter().zip(self.labels(case)) {
            assert!(is_word(&label), "{label:?} is no value for {key} in {}", self.meta().name);
            write!(suffix, ".{key}={label}").expect("a String takes any text");
        }
        suffix
    }

    pub fn wimpy(&self) -> Vec<bool> {
        let candidate = |case| {
            let axes = self.keys().iter().zip(self.labels(case)).filter(|((_, is_axis), _)| *is_axis);
            wimpy::Candidate {
                labels: axes.map(|(_, label)| label).collect(),
                weight: self.needs(case).weight(),
            }
        };
        let candidates = Vec::from_iter((0..self.case_count()).map(candidate));
        let chosen = wimpy::choose(&self.meta().name, &candidates, self.meta().wimpy_pairs);
        chosen.into_iter().enumerate().map(|(case, chosen)| chosen || self.is_also_wimpy(case)).collect()
    }
}

/// An area's name, and the function that declares its tests.
pub type Declaration = (&'static str, fn(&mut Suite));

/// The tests of one area.
pub struct Suite {
    pub(crate) area: &'static str,
    settings: Settings,
    pub(crate) tests: Vec<Box<dyn Family>>,
}

impl Suite {
    pub(crate) fn new(area: &'static str, settings: Settings, register: fn(&mut Suite)) -> Self {
        let mut suite = Self { area, settings, tests: Vec::new() };
        register(&mut suite);
        suite
    }

    /// The switches of this run, for tests whose needs or kernels follow them. Names must not.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Starts declaring a test; [`Test::run`] ends it. The description says in one sentence what must hold.
    pub fn test<P: Params>(
        &mut self,
        name: impl Into<String>,
        description: impl Into<String>,
    ) -> Test<'_, P> {
        let plan = Plan {
            meta: self.meta(name.into(), description.into()),
            keep: Vec::new(),
            needs: Vec::new(),
            unit: None,
            company: Box::new(|_| Company::Any),
            impact: Box::new(|_| Impact::Program),
            cost: Box::new(|_| 10),
            also_wimpy: Box::new(|_| false),
        };
        Test { suite: self, plan }
    }

    fn meta(&self, name: String, description: String) -> Meta {
        assert!(is_word(&name), "{name:?} is no name for a test");
        assert!(self.tests.iter().all(|test| test.meta().name != name), "{name} is declared twice");
        Meta {
            family: name.clone(),
            name,
            description,
            spec: "",
            also_checks: Vec::new(),
            batch: None,
            timeout: None,
            runs_on_host: false,
            wimpy_pairs: false,
        }
    }

    fn add(&mut self, test: Box<dyn Family>) {
        assert!(test.meta().spec.contains('#'), "{} names no clause", test.meta().name);
        self.tests.push(test);
    }
}

type Of<P, T> = Box<dyn Fn(P) -> T>;

struct Plan<P> {
    meta: Meta,
    keep: Vec<Of<P, bool>>,
    needs: Vec<Of<P, Need>>,
    unit: Option<Of<P, Unit>>,
    company: Of<P, Company>,
    impact: Of<P, Impact>,
    cost: Of<P, u32>,
    also_wimpy: Of<P, bool>,
}

/// A test being declared.
#[must_use = "a test is registered by `run`"]
pub struct Test<'s, P> {
    suite: &'s mut Suite,
    plan: Plan<P>,
}

impl<P: Params> Test<'_, P> {
    /// The clause that the test enforces: `OpenCL_API#anchor` or `OpenCL_C#anchor`. Required.
    pub fn spec(mut self, clause: &'static str) -> Self {
        self.plan.meta.spec = clause;
        self
    }

    /// Further clauses whose rules the test checks, for the map of coverage. Failures cite only [`Self::spec`].
    /// Repeatable.
    pub fn also_checks(mut self, clauses: &[&'static str]) -> Self {
        self.plan.meta.also_checks.extend(clauses);
        self
    }

    /// Drops the combinations that cannot be expressed. They are never listed. Repeatable.
    pub fn keep(mut self, keep: impl Fn(P) -> bool + 'static) -> Self {
        self.plan.keep.push(Box::new(keep));
        self
    }

    /// What the device must claim, or the case is Skip. Repeatable.
    pub fn needs(mut self, needs: impl Fn(P) -> Need + 'static) -> Self {
        self.plan.needs.push(Box::new(needs));
        self
    }

    /// The case's source, which is built in a batch before the body runs.
    pub fn kernel(mut self, unit: impl Fn(P) -> Unit + 'static) -> Self {
        self.plan.unit = Some(Box::new(unit));
        self
    }

    /// The most units in one program, unless `--batch` says otherwise.
    pub fn batch(mut self, units: usize) -> Self {
        self.plan.meta.batch = Some(units);
        self
    }

    /// Shares batches with the other tests that name this family, so that equal units are compiled once.
    pub fn family(mut self, family: impl Into<String>) -> Self {
        self.plan.meta.family = family.into();
        self
    }

    pub fn company(mut self, company: impl Fn(P) -> Company + 'static) -> Self {
        self.plan.company = Box::new(company);
        self
    }

    /// Every case is [`Company::Exclusive`].
    pub fn exclusive(self) -> Self {
        self.company(|_| Company::Exclusive)
    }

    /// Every case is [`Company::Isolated`].
    pub fn isolated(self) -> Self {
        self.company(|_| Company::Isolated)
    }

    /// The impact of a case's checks, and of a crash or a hang in it; [`Impact::Program`] if not given.
    pub fn impact(mut self, impact: impl Fn(P) -> Impact + 'static) -> Self {
        self.plan.impact = Box::new(impact);
        self
    }

    /// Every case has [`Impact::Query`].
    pub fn of_queries(self) -> Self {
        self.impact(|_| Impact::Query)
    }

    /// Every case has [`Impact::Misuse`].
    pub fn of_misuse(self) -> Self {
        self.impact(|_| Impact::Misuse)
    }

    /// A case's deadline, unless `--timeout` says otherwise. Short ones make a hang cheap.
    pub fn timeout(mut self, seconds: u64) -> Self {
        self.plan.meta.timeout = Some(Duration::from_secs(seconds));
        self
    }

    /// A case's rough milliseconds on a CPU driver, its share of the build included; 10 if not given.
    /// It balances shards and batches, and drives the estimate.
    pub fn cost(mut self, milliseconds: impl Fn(P) -> u32 + 'static) -> Self {
        self.plan.cost = Box::new(milliseconds);
        self
    }

    /// Adds cases to those that wimpy mode picks by itself.
    pub fn also_wimpy(mut self, also: impl Fn(P) -> bool + 'static) -> Self {
        self.plan.also_wimpy = Box::new(also);
        self
    }

    /// Wimpy mode shows every pair of values, not just every value.
    pub fn wimpy_pairs(mut self) -> Self {
        self.plan.meta.wimpy_pairs = true;
        self
    }

    /// The body also works under `--host`, with no device and no kernel. Other tests are Skip there.
    pub fn runs_on_host(mut self) -> Self {
        self.plan.meta.runs_on_host = true;
        self
    }

    /// The body. An error is a finding. A panic, or returning without a check, is an error of the suite.
    pub fn run(self, body: impl Fn(&Ctx, P) -> Result<()> + 'static) {
        self.suite.add(Box::new(Declared { plan: self.plan, body: Box::new(body), cases: OnceCell::new() }));
    }
}

type Body<P> = Box<dyn Fn(&Ctx, P) -> Result<()>>;

struct Declared<P> {
    plan: Plan<P>,
    body: Body<P>,
    /// Expanded on first use, so that a worker pays only for the tests that it runs.
    cases: OnceCell<Vec<P>>,
}

impl<P: Params> Declared<P> {
    fn cases(&self) -> &[P] {
        self.cases.get_or_init(|| {
            // Plain loops compile faster than adapters.
            let mut cases = Vec::new();
            for p in P::product() {
                if self.plan.keep.iter().all(|keep| keep(p)) {
                    cases.push(p);
                }
            }
            cases
        })
    }
}

impl<P: Params> Family for Declared<P> {
    fn meta(&self) -> &Meta {
        &self.plan.meta
    }

    fn case_count(&self) -> usize {
        self.cases().len()
    }

    fn keys(&self) -> &'static [(&'static str, bool)] {
        P::KEYS
    }

    fn labels(&self, case: usize) -> Vec<Cow<'static, str>> {
        self.cases()[case].labels()
    }

    fn is_also_wimpy(&self, case: usize) -> bool {
        (self.plan.also_wimpy)(self.cases()[case])
    }

    fn cost(&self, case: usize) -> u32 {
        (self.plan.cost)(self.cases()[case])
    }

    fn needs(&self, case: usize) -> Need {
        self.plan.needs.iter().fold(Need::nothing(), |all, needs| all & needs(self.cases()[case]))
    }

    fn unit(&self, case: usize) -> Option<Unit> {
        self.plan.unit.as_ref().map(|unit| unit(self.cases()[case]))
    }

    fn company(&self, case: usize) -> Company {
        (self.plan.company)(self.cases()[case])
    }

    fn impact(&self, case: usize) -> Impact {
        (self.plan.impact)(self.cases()[case])
    }

    fn run(&self, case: usize, t: &Ctx) -> Result<()> {
        (self.body)(t, self.cases()[case])
    }
}
