use crate::error::Code;
use crate::policy::Uploads;
use std::fs;
use tempfile::TempDir;

struct Files(TempDir);

impl Files {
    fn new() -> Files {
        let files = Files(TempDir::new().unwrap());
        fs::create_dir_all(files.path("out/deep")).unwrap();
        fs::create_dir(files.path("outside")).unwrap();
        for name in ["out/deep/a.txt", "outside/b.txt", "outside/c.txt"] {
            fs::write(files.path(name), name).unwrap();
        }
        files
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }
}

#[track_caller]
fn assert_refused(uploads: &Uploads, path: &str, reason: &str) {
    let error = uploads.check(path).unwrap_err();
    assert_eq!(error.code, Code::UploadRefused);
    assert!(error.message.contains(reason) && error.hint.contains("uploadFiles"), "{error}");
}

#[test]
fn only_files_and_folders_that_are_listed_pass() {
    let files = Files::new();
    let uploads = Uploads::new(&[files.path("out/"), files.path("outside/b.txt")]).unwrap();
    for name in ["out/deep/a.txt", "out/./deep//a.txt", "outside/b.txt", "out/deep"] {
        assert_eq!(uploads.check(&files.path(name)), Ok(files.path(name).into()));
    }
    assert_refused(&uploads, &files.path("outside/c.txt"), "not in uploadFiles");
    assert_refused(&uploads, &files.path("outside/missing.txt"), "not in uploadFiles");
    assert_refused(&uploads, &files.path("out/../outside/c.txt"), "..");
    assert_refused(&uploads, "a.txt", "relative");
    assert_refused(&uploads, &files.path("out/missing.txt"), "cannot be uploaded");
    assert_refused(&Uploads::new(&[]).unwrap(), &files.path("outside/b.txt"), "lists no files");
}

#[test]
fn an_entry_must_be_a_direct_absolute_path() {
    for entry in [String::new(), "out".into(), Files::new().path("out/..")] {
        assert_eq!(Uploads::new(&[entry]).unwrap_err().code, Code::InvalidArgument);
    }
}

#[cfg(unix)]
#[test]
fn links_are_refused_except_on_the_way_to_a_listed_folder() {
    let files = Files::new();
    for (target, link) in [("outside/b.txt", "out/file"), ("outside", "out/folder"), ("out", "alias")] {
        std::os::unix::fs::symlink(files.path(target), files.path(link)).unwrap();
    }
    let uploads = Uploads::new(&[files.path("out"), files.path("out/file"), files.path("alias")]).unwrap();
    for name in ["out", "out/file", "out/folder/b.txt", "alias/file", "alias/folder/b.txt"] {
        assert_refused(&uploads, &files.path(name), "symbolic link");
    }
    assert!(uploads.check(&files.path("alias/deep/a.txt")).is_ok());
}
