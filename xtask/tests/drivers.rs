//! A run tests the driver that the user means, or is refused. The drivers here are stubs, built with `cc`.

#[allow(dead_code, reason = "nothing is read here")]
mod common;

use common::Place;

/// The environment of a user who has chosen no driver, and has installed those in `home`.
const CLEAN: &str = "unset OCL_ICD_VENDORS OCL_ICD_FILENAMES OPENCL_VENDOR_PATH OPENCL_DYLIB_PATH RUSTICL_ENABLE; \
                     export CLVERDICT_HOME=$PWD/home";
/// Chooses `loader.c`, whose system folder is `system`. Otherwise the loader is the real one.
const STUB_LOADER: &str = "LD_LIBRARY_PATH=loader";
const INSTALLED: &str = "home/drivers/other/etc/OpenCL/vendors";

struct Bench(Place);

impl Bench {
    /// A place with the driver `other` installed in its home.
    fn new() -> Self {
        let bench = Self(Place::new());
        bench.register(INSTALLED, "other", "WELL");
        bench
    }

    fn with_stub_loader() -> Self {
        let bench = Self::new();
        bench.compile("loader", "loader/libOpenCL.so.1", "");
        bench
    }

    fn compile(&self, stub: &str, library: &str, flags: &str) {
        let source = format!("{}/tests/stubs/{stub}.c", env!("CARGO_MANIFEST_DIR"));
        let source = shlex::try_quote(&source).unwrap();
        let cc = format!("cc -shared -fPIC -Wl,-Bsymbolic {flags} {source} -o {library} -ldl");
        self.0.expect(&format!("mkdir -p $(dirname {library}) && {cc}"), 0, "");
    }

    fn driver(&self, library: &str, name: &str, mood: &str) {
        self.compile("driver", library, &format!("-DNAME='\"{name}\"' -DMOOD={mood}"));
    }

    /// Builds `FOLDER/NAME.so`, and names it in `FOLDER/NAME.icd`.
    fn register(&self, folder: &str, name: &str, mood: &str) {
        self.driver(&format!("{folder}/{name}.so"), name, mood);
        self.0.expect(&format!("echo \"$PWD/{folder}/{name}.so\" > {folder}/{name}.icd"), 0, "");
    }

    #[track_caller]
    fn run(&self, variables: &str, flags: &str, code: i32, part: &str) -> String {
        self.0.expect(&format!("{CLEAN}; {variables} ./test_mock passes --jobs 1 {flags}"), code, part)
    }

    /// Checks that a run passes on the driver `name`, in a worker and without one.
    #[track_caller]
    fn tests(&self, variables: &str, flags: &str, name: &str) -> String {
        let device = format!("device of {name}");
        self.run(variables, &format!("{flags} --in-process"), 0, &device);
        self.run(variables, flags, 0, &device)
    }

    #[track_caller]
    fn refuses(&self, variables: &str, flags: &str, cause: &str) -> String {
        let said = self.run(variables, flags, 1, cause);
        assert!(!said.contains("PASSED") && !said.contains("panicked"), "{said}");
        said
    }

    /// The first column and the platform of each device that `clverdict devices` lists.
    #[track_caller]
    fn devices(&self, variables: &str) -> Vec<String> {
        let said = self.0.expect(&format!("{CLEAN}; {variables} ./clverdict devices 2>/dev/null"), 0, "");
        let lines = said.lines().filter(|line| !line.starts_with(' '));
        let words = lines.map(|line| Vec::from_iter(line.split_whitespace()));
        words.map(|words| format!("{} {}", words[0], words[4])).collect()
    }
}

mod stub_drivers {
    use super::*;

    #[test]
    fn a_named_driver_that_was_not_loaded_is_refused() {
        let bench = Bench::new();
        bench.refuses("OCL_ICD_FILENAMES=/absent.so", "", "/absent.so: cannot open shared object file");
        bench.refuses("OCL_ICD_FILENAMES=/absent.so", "--device cpu0 --in-process", "was not loaded");
        bench.refuses("OCL_ICD_FILENAMES=libm.so.6", "", "no driver for a loader");
        bench.refuses("OCL_ICD_VENDORS=/absent.icd", "", "/absent.icd in OCL_ICD_VENDORS was not loaded");
        bench.refuses("OPENCL_VENDOR_PATH=/absent", "", "/absent in OPENCL_VENDOR_PATH was not loaded");
        bench.refuses("OPENCL_LAYERS=/absent.so", "", "/absent.so in OPENCL_LAYERS was not loaded");
        bench.refuses("LD_PRELOAD=/absent/liboclgrind-rt.so", "", "in LD_PRELOAD was not loaded");
        bench.driver("./empty.so", "empty", "EMPTY");
        bench.refuses("OCL_ICD_FILENAMES=./empty.so", "", "it offers no platform");
    }

    #[test]
    fn a_loader_that_ignores_the_list_of_libraries_is_found_out() {
        let bench = Bench::new();
        bench.driver("./mine.so", "mine", "WELL");
        bench.driver("direct/libOpenCL.so.1", "direct", "WELL");
        bench.refuses("OCL_ICD_FILENAMES=./mine.so LD_LIBRARY_PATH=direct", "", "name it in OCL_ICD_VENDORS");
        bench.refuses(&format!("OCL_ICD_VENDORS={INSTALLED} LD_LIBRARY_PATH=direct"), "", "passed over it");
        bench.tests("OCL_ICD_VENDORS=./mine.so", "", "mine");
        bench.tests("OCL_ICD_VENDORS=./mine.so OCL_ICD_FILENAMES=./mine.so", "", "mine");
        bench.tests(&format!("OCL_ICD_VENDORS={INSTALLED}/other.icd"), "", "other");
    }

    #[test]
    fn a_loader_that_adds_to_the_system_tests_the_named_driver_or_none() {
        let bench = Bench::with_stub_loader();
        bench.register("system", "usual", "WELL");
        bench.driver("./mine.so", "mine", "WELL");
        bench.driver("./idle.so", "idle", "IDLE");
        let named = |library| format!("{STUB_LOADER} OCL_ICD_FILENAMES={library}");
        bench.tests(&named("./mine.so"), "", "mine");
        bench.tests(&named("./mine.so OCL_ICD_VENDORS=/dev/null"), "", "mine");
        bench.refuses(&named("./idle.so"), "", "the platform idle has no device");
        bench.refuses(&named("/absent.so"), "", "was not loaded");
    }

    #[test]
    fn a_driver_that_fails_in_a_named_folder_is_not_replaced_by_its_neighbour() {
        let bench = Bench::new();
        bench.register("mine", "good", "WELL");
        bench.0.expect(r"printf '/absent.so\r\n' > mine/typed.icd", 0, "");
        bench.refuses(
            "OCL_ICD_VENDORS=mine",
            "",
            "typed.icd was not loaded: the name has a space, a carriage",
        );
        bench.tests("OCL_ICD_VENDORS=mine", "--device good", "good");
    }

    #[test]
    fn a_preloaded_library_is_called() {
        let bench = Bench::new();
        bench.driver("./simulator.so", "simulator", "WELL");
        bench.tests("LD_PRELOAD=./simulator.so", "", "simulator");
        assert_eq!(bench.devices("LD_PRELOAD=./simulator.so"), ["cpu0 simulator"]);
        bench.compile("tracer", "./tracer.so", "");
        for flags in ["--device other --verbose", "--device other --in-process"] {
            let said = bench.run("LD_PRELOAD=./tracer.so", flags, 0, "device of other");
            assert!(
                said.contains("traced clCreateCommandQueue") && said.contains("traced clFinish"),
                "{said}"
            );
        }
    }

    #[test]
    fn a_driver_in_the_loaders_place_is_tested_and_listed_once() {
        let bench = Bench::new();
        for (folder, file) in [("one", "libOpenCL.so.1"), ("two", "libOpenCL.so.2"), ("bare", "libOpenCL.so")]
        {
            bench.driver(&format!("{folder}/{file}"), folder, "WELL");
            bench.tests(&format!("LD_LIBRARY_PATH=/absent:{folder}:one"), "", folder);
            assert_eq!(bench.devices(&format!("LD_LIBRARY_PATH={folder}")), [format!("cpu0 {folder}")]);
        }
        bench.tests("LD_LIBRARY_PATH=one OPENCL_DYLIB_PATH='/absent.so;two/libOpenCL.so.2'", "", "two");
    }

    #[test]
    fn an_installed_driver_does_not_stand_in_for_one_without_a_device() {
        let bench = Bench::with_stub_loader();
        bench.register("system", "rusticl", "IDLE_UNLESS_ENABLED");
        for flags in ["", "--device cpu0", "--device 0:0"] {
            let said = bench.refuses(STUB_LOADER, flags, "the platform rusticl has no device");
            assert!(said.contains("RUSTICL_ENABLE=llvmpipe"), "{said}");
        }
        bench.tests(STUB_LOADER, "--device other", "other");
        bench.tests(STUB_LOADER, "--device 1:0", "other");
        bench.tests(&format!("{STUB_LOADER} RUSTICL_ENABLE=llvmpipe"), "", "rusticl");
    }

    #[test]
    fn an_installed_rusticl_shows_its_device_but_is_not_taken_for_the_systems() {
        let bench = Bench::with_stub_loader();
        bench.register("system", "first", "WELL");
        bench.register("home/drivers/rusticl/etc/OpenCL/vendors", "rusticl", "IDLE_UNLESS_ENABLED");
        assert_eq!(bench.devices(STUB_LOADER), ["cpu0 first", "cpu1 other", "cpu2 rusticl"]);
        bench.tests(STUB_LOADER, "--device rusticl", "rusticl");
        bench.register("system", "rusticl", "IDLE");
        bench.refuses(STUB_LOADER, "--device rusticl", "may not be the device that you mean");
        bench.tests(STUB_LOADER, "--device 2:0", "rusticl");
        assert!(bench.tests(STUB_LOADER, "", "first").contains("Note: the platform rusticl has no device"));
    }

    #[test]
    fn a_folder_is_honoured_by_either_variable_and_any_loader() {
        let bench = Bench::with_stub_loader();
        bench.register("system", "usual", "WELL");
        bench.register("mine", "mine", "WELL");
        bench.register("idle", "idle", "IDLE");
        for loader in ["", STUB_LOADER] {
            for variable in ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"] {
                bench.tests(&format!("{loader} {variable}=mine"), "", "mine");
                assert_eq!(bench.devices(&format!("{loader} {variable}=mine")), ["cpu0 mine"]);
                bench.refuses(&format!("{loader} {variable}=idle"), "", "the platform idle has no device");
            }
        }
    }

    #[test]
    fn a_broken_platform_is_named_and_stops_no_other() {
        let bench = Bench::new();
        bench.register("mine", "good", "WELL");
        for (mood, cause) in [
            ("BROKEN", "the platform bad is broken: clGetDeviceIDs"),
            ("NAMELESS", "the platform bad is broken: clGetDeviceInfo"),
            ("CRASHING", "bad.icd failed: the worker died"),
        ] {
            bench.register("mine", "bad", mood);
            assert_eq!(bench.devices("OCL_ICD_VENDORS=mine"), ["cpu0 good"]);
            assert!(bench.tests("OCL_ICD_VENDORS=mine", "--device cpu0", "good").contains(cause));
            bench.refuses("OCL_ICD_VENDORS=mine", "", cause);
        }
    }

    #[test]
    fn a_broken_installed_driver_stops_no_other_and_gives_none_its_name() {
        let bench = Bench::with_stub_loader();
        bench.register("system", "usual", "WELL");
        bench.register("home/drivers/bad/etc/OpenCL/vendors", "bad", "CRASHING");
        assert_eq!(bench.devices(STUB_LOADER), ["cpu0 usual", "cpu1 other"]);
        bench.tests(STUB_LOADER, "", "usual");
        bench.tests(STUB_LOADER, "--device other", "other");
        bench.refuses(STUB_LOADER, "--device cpu1", "the worker died");
    }
}
