//! The failed check as C: what a correct driver does at one step.

use super::{program::Writer, text};
use anyhow::Result;
use harness::{
    base::trace::{CallbackRule, Data},
    cl::{
        error::UNWRITTEN,
        trace::{Act, Arg, Call, Class, Id, Place, Rule, Set, code_name, element_type},
    },
    types::ScalarTy,
};
use std::ops::RangeInclusive;

/// The `struct type` of `support.h`.
fn description(ty: ScalarTy) -> String {
    let kind = if ty.is_float() {
        "FLOATING"
    } else if ty.is_unsigned() {
        "UNSIGNED"
    } else {
        "SIGNED"
    };
    format!("{kind}(cl_{ty})")
}

impl Writer<'_> {
    /// Writes the check of `rule`, after the step `index` itself.
    pub fn check(&mut self, index: usize, rule: &Rule) -> Result<()> {
        match (rule, &self.trace.steps[index].act) {
            (Rule::Succeeds, Act::Call(call)) => self.codes(call, &[0]),
            (Rule::Codes(codes), Act::Call(call)) => self.codes(call, codes),
            (Rule::Answer(right), Act::Call(call)) => self.answer(index, call, right),
            (Rule::AnswerSize(size), Act::Call(call)) => {
                self.codes(call, &[0]);
                self.line("printf(\"The answer has %zu bytes.\\n\", answer_size);");
                self.line(format!("EXPECT(answer_size == {size});"));
            }
            (Rule::Bytes(place), Act::Load(at, _)) => self.compare(at, place)?,
            (Rule::Elements(places), Act::Load(at, _)) => {
                places.iter().try_for_each(|place| self.compare(at, place))?
            }
            (Rule::Callback(id, rule), _) => self.callback(*id, rule),
            (Rule::MapsTo(right), Act::Call(call)) => {
                let [got, right] =
                    [&call.made().map_or(Arg::Null, Arg::Object), right].map(|arg| self.arg(arg));
                self.line(format!("EXPECT({got} == {right});"));
            }
            (Rule::Blocks, _) => self.line("EXPECT(setter.has_begun_to_set);"),
            (Rule::Differs, Act::Load(at, contents)) => {
                let at = self.arg(at);
                self.is_as_rejected(&at, &contents.data)?;
            }
            (Rule::Differs, Act::Call(call)) => {
                let (answer, ty) =
                    (call.end.as_ref().map_or(&[][..], |end| &end.answer), answer_type(call, false));
                self.line(format!(
                    "print_answer({}, {});",
                    description(ty),
                    (answer.len() / ty.size()).min(16)
                ));
                self.is_as_rejected("answer", &Data::new(answer, ty.name()))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn codes(&mut self, call: &Call, codes: &[i32]) {
        let made = call.made().map_or("made".into(), |id| self.name(id));
        if call.function.makes == Some(Class::Svm) {
            return self.line(format!("EXPECT({made} {} NULL);", if codes == [0] { "!=" } else { "==" }));
        }
        let names = Vec::from_iter(codes.iter().map(|&code| code_name(code)));
        self.line(text::wrapped(&format!("EXPECT_ERROR(\"{}\", ", call.name()), &names, ");"));
        if call.function.makes.is_some() && call.made().is_some() != (call.code() == Some(0)) {
            self.line(format!("EXPECT(({made} != NULL) == (error == CL_SUCCESS));"));
        }
        if codes == [0]
            && call.code() == Some(0)
            && call.arg("event").and_then(Arg::written) == Some(&Arg::Null)
        {
            self.line("EXPECT(event != NULL);");
        }
    }

    /// Before the call that `rule` is about.
    pub fn prepare(&mut self, call: &Call, rule: &Rule) {
        if call.code() == Some(UNWRITTEN) {
            self.line("error = UNWRITTEN;");
        }
        self.room = match rule {
            Rule::AnswerSize(size) => *size,
            Rule::Answer(right) => right.len() * call.answer_width(),
            Rule::Differs => 4096,
            _ => 0,
        } as u64;
    }

    fn answer(&mut self, index: usize, call: &Call, right: &[RangeInclusive<i128>]) {
        let is_status =
            call.arg("param_name") == Some(&Arg::Named("CL_EVENT_COMMAND_EXECUTION_STATUS".into()));
        let ty = answer_type(call, is_status || right.iter().any(|range| *range.start() < 0));
        let count = call.end.as_ref().map_or(0, |end| end.answer.len()) / ty.size();
        self.codes(call, &[0]);
        self.line(format!("print_answer({}, {count});", description(ty)));
        if count != right.len() {
            return self.line(format!("EXPECT(answer_size == {});", right.len() * ty.size()));
        }
        for (position, range) in right.iter().enumerate() {
            let [low, high] = [range.start(), range.end()].map(|&number| self.trace.answer(index, number));
            let is_pointer = matches!(low, Arg::Null | Arg::Object(_) | Arg::Address(..));
            let got = format!(
                "ANSWER({})[{position}]",
                if is_pointer { "void *".into() } else { format!("cl_{ty}") }
            );
            let [low, high] = [low, high].map(|bound| match bound {
                Arg::Number(bits) => text::element(ty, bits & ty.mask()),
                Arg::Named(flags) if flags.contains('|') => format!("({flags})"),
                other => self.arg(&other),
            });
            self.line(match range {
                _ if low == high => format!("EXPECT({got} == {low});"),
                _ if *range.end() >= ty.mask().into() => format!("EXPECT({got} >= {low});"),
                _ => format!("EXPECT({got} >= {low} && {got} <= {high});"),
            });
        }
    }

    fn compare(&mut self, at: &Arg, Place { offset, stride, right, in_any_order }: &Place) -> Result<()> {
        let Arg::Address(id, start) = at else { return Ok(()) };
        let (ty, at) = (element_type(right), self.arg(&Arg::Address(*id, start + *offset as u64)));
        let function = match stride {
            _ if *in_any_order => "compare_sorted(",
            1 => "compare(",
            _ => "compare_column(",
        };
        let mut args = vec![text::literal(&right.what), description(ty), at];
        args.extend((function != "compare(").then(|| stride.to_string()));
        args.push((right.len / ty.size()).to_string());
        args.extend(self.data("right", right)?);
        self.line(text::wrapped(function, &args, ");"));
        Ok(())
    }

    fn callback(&mut self, id: Id, rule: &CallbackRule) {
        let name = self.name(id);
        let condition = match rule {
            CallbackRule::NotYetCalled => return self.line(format!("EXPECT({name}.calls == 0);")),
            CallbackRule::CalledOnce => format!("{name}.calls == 1"),
            CallbackRule::Given(right) => {
                let is_given = |&status: &i32| match status {
                    ..0 => format!("{name}.status < 0"),
                    _ => format!("{name}.status == {}", Set::Status.name(status as u64)),
                };
                let given = Vec::from_iter(right.iter().map(is_given)).join(" || ");
                format!("{name}.calls > 0{}", if given.is_empty() { given } else { format!(" && ({given})") })
            }
        };
        self.await_callback(id);
        self.line("sleep_ms(100);");
        self.line(format!("EXPECT({condition});"));
    }

    fn is_as_rejected(&mut self, at: &str, seen: &Data) -> Result<()> {
        let [data, size] = self.data("rejected", seen)?;
        self.variables.insert(("int", "differences".into()));
        self.line(format!("differences += !holds({at}, {}, {data}, {size});", seen.len));
        Ok(())
    }

    /// The last lines of `main`.
    pub fn conclusion(&mut self, has_failed: bool) {
        if self.fault.rules.iter().any(|rule| rule.1 == Rule::Differs) {
            self.line("/* Many results may be right, so this only tells whether they are those that the case rejected. */");
            self.line("if (differences == 0)\n    verdict(WRONG_IF_CLAIMS_MATCH, \"the results that the case rejected: %s\", FINDING);");
        }
        self.line(match has_failed && self.fault.rules.is_empty() {
            true => "return verdict(UNDECIDED, \"the calls are made, but this check is not: %s\", FINDING);",
            false => "return finish();",
        });
    }
}

fn answer_type(call: &Call, is_signed: bool) -> ScalarTy {
    let fits = |ty: &&ScalarTy| ty.size() == call.answer_width() && ty.is_unsigned() != is_signed;
    *ScalarTy::ALL.iter().find(fits).expect("an answer's numbers have the size of an integer")
}
