//! Prints the catalogue, a fault on each line, with tabs between the columns.

use std::io::Write;

fn main() -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    for fault in faulty_layer::catalogue() {
        let place = if fault.preamble.is_some() { "kernel" } else { "api" };
        let (area, report) = (fault.area.name(), fault.report.unwrap_or_default());
        writeln!(out, "{}", [fault.name, area, place, fault.clause, fault.description, report].join("\t"))?;
    }
    Ok(())
}
