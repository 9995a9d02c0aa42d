//! Asks workers what their loader shows, and holds that against what it was asked to load.

use super::vendors::{self, Driver, FILENAMES, VENDOR_PATH, VENDORS};
use crate::{
    base::Settings,
    runner::{
        Launcher,
        link::Fault,
        protocol::{FoundDevice, Order, Reply, Survey},
    },
};
use anyhow::{Context, Result, bail, ensure};
use std::{env, path::PathBuf};

/// A driver or a platform that shows no device, or not all of them.
pub(super) struct Trouble {
    /// The name of the platform, or of the driver's `.icd` file.
    pub name: String,
    pub text: String,
    /// False for what is common on a healthy system: a driver for hardware that is not there.
    pub broken: bool,
}

/// What one worker's loader shows.
pub(super) struct View {
    pub vendors: Option<PathBuf>,
    pub devices: Vec<FoundDevice>,
    drivers: Vec<Driver>,
    /// Of the libraries of `drivers`, and then of [`wrappers`].
    survey: Survey,
}

/// The views of the system or of one folder, and what is amiss there.
#[derive(Default)]
pub(super) struct Sight {
    pub views: Vec<View>,
    pub troubles: Vec<Trouble>,
}

/// The libraries that the user has put before the drivers, with their variables. Of those that are preloaded,
/// only a name like `libOpenCL.so`, `liboclgrind-rt.so` or `libpocl.so` says that it concerns us.
fn wrappers() -> Vec<(&'static str, String)> {
    let named = |variable, separators| {
        vendors::entries(variable, separators).into_iter().map(move |library| (variable, library))
    };
    let is_opencl = |(_, library): &(_, String)| {
        let file = library.rsplit('/').next().unwrap_or_default().to_lowercase();
        ["libopencl", "libocl", "libpocl"].iter().any(|start| file.starts_with(start))
    };
    named("LD_PRELOAD", &[':', ' ']).filter(is_opencl).chain(named("OPENCL_LAYERS", &[':'])).collect()
}

/// A new worker's reply and survey, or how it was lost.
fn ask(vendors: Option<PathBuf>, order: &Order) -> Result<Result<(Reply, Option<Survey>), String>> {
    let mut link = Launcher { vendors, ..Launcher::new(env::current_exe()?, Settings::default()) }.start()?;
    match link.order(order) {
        Ok(reply) => Ok(Ok((reply, link.survey.take()))),
        Err(Fault::Interrupted) => Err(Fault::Interrupted.into()),
        Err(fault) => {
            let output = link.take_output();
            let last_words = output.lines().rfind(|line| !line.trim().is_empty());
            Ok(Err(last_words.map_or(fault.to_string(), |words| format!("{fault}, after printing: {words}"))))
        }
    }
}

/// The name as its author meant it.
fn tidy(library: &str) -> &str {
    library.trim_start_matches('\u{feff}').trim()
}

/// Why the loader shows no platform of a driver. A worker of its own tries it, since loaders keep that to themselves.
fn why_absent(driver: &Driver) -> Result<String> {
    if tidy(&driver.library) != driver.library {
        return Ok("the name has a space, a carriage return or a byte order mark at one end".into());
    }
    Ok(match ask(None, &Order::TryDriver(driver.library.clone()))? {
        Ok((Reply::Error(flaw), _)) | Err(flaw) => flaw,
        Ok(_) if driver.variable == Some(FILENAMES) => {
            format!("the loader passed over it; ocl-icd never reads {FILENAMES}, so name it in {VENDORS}")
        }
        Ok(_) => "it works, but the OpenCL library in use passed over it".into(),
    })
}

impl View {
    /// The outer error says that OpenCL cannot be had at all; the inner one, how the worker was lost.
    fn take(vendors: Option<PathBuf>, drivers: Vec<Driver>) -> Result<Result<Self, String>> {
        let libraries = drivers.iter().map(|driver| tidy(&driver.library).into());
        let libraries = libraries.chain(wrappers().into_iter().map(|(_, library)| library)).collect();
        match ask(vendors.clone(), &Order::Survey(libraries))? {
            Ok((Reply::Devices(devices), Some(survey))) => Ok(Ok(Self { vendors, devices, drivers, survey })),
            Ok((Reply::Error(message), _)) => bail!("{message}"),
            Ok(_) => Ok(Err(Fault::out_of_turn().to_string())),
            Err(how) => Ok(Err(how)),
        }
    }

    pub fn platforms(&self) -> usize {
        self.survey.platforms.len()
    }

    /// Each driver, with the platforms that the loader shows of it.
    fn drivers(&self) -> impl Iterator<Item = (&Driver, &[usize])> {
        self.drivers.iter().zip(self.survey.libraries.iter().map(|of| of.as_deref().unwrap_or_default()))
    }

    fn is_of(&self, platform: usize, fits: impl Fn(&Driver) -> bool) -> bool {
        self.drivers().any(|(driver, platforms)| fits(driver) && platforms.contains(&platform))
    }

    /// Whether the device is of a driver that the user has named.
    pub fn is_asked_for(&self, device: &FoundDevice) -> bool {
        self.is_of(device.at.0, |driver| driver.variable.is_some())
    }

    /// Whether all that is shown comes from elsewhere, as when a driver takes the loader's place.
    fn ignores_its_drivers(&self) -> bool {
        self.platforms() > 0 && self.drivers().all(|(_, platforms)| platforms.is_empty())
    }

    fn troubles(&self) -> Result<Vec<Trouble>> {
        let mut troubles = Vec::new();
        for (driver, _) in self.drivers().filter(|(_, platforms)| platforms.is_empty()) {
            if driver.variable.is_none() && self.ignores_its_drivers() {
                continue;
            }
            let text = format!("{} was not loaded: {}", driver.title(), why_absent(driver)?);
            troubles.push(Trouble { name: file_name(driver), text, broken: driver.variable.is_some() });
        }
        for (index, (name, error)) in self.survey.platforms.iter().enumerate() {
            let text = match error {
                Some(error) => format!("the platform {name} is broken: {error}"),
                None if self.devices.iter().any(|device| device.at.0 == index) => continue,
                None => format!("the platform {name} has no device{}", vendors::hint(name)),
            };
            troubles.push(Trouble { name: name.clone(), text, broken: error.is_some() });
        }
        Ok(troubles)
    }

    /// The dynamic linker and the loaders go on without a wrapper that they cannot load.
    fn check_wrappers(&self) -> Result<()> {
        let loaded = &self.survey.libraries[self.drivers.len()..];
        for ((variable, library), loaded) in wrappers().into_iter().zip(loaded) {
            ensure!(
                loaded.is_some() || self.devices.is_empty(),
                "{library} in {variable} was not loaded; correct its path, and see that the loader can use it"
            );
        }
        Ok(())
    }
}

fn file_name(driver: &Driver) -> String {
    driver.file.iter().filter_map(|file| file.file_name()).map(|name| name.to_string_lossy()).collect()
}

impl Sight {
    /// Adds a view. Says whether its worker survived.
    fn add(&mut self, view: Result<View, String>, name: String, what: &str) -> Result<bool> {
        match view {
            Ok(view) => {
                view.check_wrappers()?;
                self.troubles.extend(view.troubles()?);
                self.views.push(view);
                Ok(true)
            }
            Err(how) => {
                let text = format!("listing the devices of {what} failed: {how}");
                self.troubles.push(Trouble { name, text, broken: true });
                Ok(false)
            }
        }
    }

    /// What the environment shows as it is. It is an error if a driver that the user has named is not among that.
    pub fn of_the_system() -> Result<Self> {
        let (mut sight, drivers) = (Self::default(), vendors::of_the_system());
        let together = View::take(None, drivers.clone()).context("cannot list the devices")?;
        let survived = sight.add(together, String::new(), "the loader")?;
        // One driver that crashes or hangs takes the others with it, unless each is loaded alone.
        if !survived && drivers.len() > 1 && drivers.iter().all(|driver| driver.file.is_some()) {
            for driver in &drivers {
                let alone = View::take(driver.file.clone(), vec![driver.clone()]);
                let alone = alone.unwrap_or_else(|error| Err(format!("{error:#}")));
                sight.add(alone, file_name(driver), &driver.title())?;
            }
        }
        sight.check_named(&drivers)?;
        Ok(sight)
    }

    fn check_named(&self, drivers: &[Driver]) -> Result<()> {
        let mut seen = self.views.iter().flat_map(View::drivers);
        if seen.any(|(driver, platforms)| driver.variable == Some(FILENAMES) && platforms.is_empty()) {
            bail!("a driver that {FILENAMES} names was not loaded; correct it, or unset it:{}", self.lines());
        }
        for variable in [FILENAMES, VENDORS, VENDOR_PATH] {
            let is_named = |driver: &Driver| driver.variable == Some(variable);
            let shows = |view: &View| view.devices.iter().any(|device| view.is_of(device.at.0, is_named));
            ensure!(
                !drivers.iter().any(is_named) || self.views.iter().any(shows),
                "no driver that {variable} names shows a device; correct it, or unset it:{}",
                self.lines()
            );
        }
        Ok(())
    }

    /// What the drivers of an installed folder show.
    pub fn of_folder(folder: PathBuf) -> Result<Self> {
        let (mut sight, what) = (Self::default(), folder.display().to_string());
        let drivers = vendors::drivers_at(&folder, None);
        let view = View::take(Some(folder), drivers).unwrap_or_else(|error| Err(format!("{error:#}")));
        // What is shown whatever the folder has been listed with the system's drivers.
        if !view.as_ref().is_ok_and(View::ignores_its_drivers) {
            sight.add(view, String::new(), &what)?;
        }
        Ok(sight)
    }

    fn lines(&self) -> String {
        super::indented(self.troubles.iter().map(|trouble| trouble.text.clone()))
    }
}
