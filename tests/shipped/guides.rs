//! Follows each guide in docs/guides as a reader would.
//!
//! In a `console` block, a line after `$` is run, and the lines beneath it must be in its output. A block whose
//! language is followed by a path is saved there, or added to that file if the path starts with `+`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use rustix::process::Signal;

use crate::serving::Served;
use crate::support::{Folder, JUDGE, REPOSITORY, Ran, SUM, path_with, signal, zipped};

const ADDRESS: &str = "127.0.0.1:2358";
const SENT_PROBLEM: &str = r#"{"name": "A. Largest Product", "group": "Round 1", "url": "https://example.org/1/A",
    "timeLimit": 1000, "memoryLimit": 256, "tests": [{"input": "3\n2 4 3\n", "output": "12\n"}],
    "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "1", "size": 1}}"#;

struct Reader<'a> {
    folder: &'a Folder,
    place: PathBuf,
    commands: usize,
    /// It runs until the guide ends.
    server: Option<Served>,
    /// What `judge accounts` printed.
    accounts: String,
}

/// Returns how many commands the guide has.
fn follow(guide: &str, folder: &Folder) -> usize {
    let text = fs::read_to_string(Path::new(REPOSITORY).join("docs/guides").join(guide));
    let mut reader = Reader {
        folder,
        place: folder.path(""),
        commands: 0,
        server: None,
        accounts: String::new(),
    };
    for block in text.unwrap().split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        match heading.split_once(' ') {
            Some((_, name)) => reader.save(name, body),
            None => {
                assert_eq!(heading, "console", "nothing would check this block");
                format!("\n{body}").split("\n$ ").skip(1).for_each(|step| reader.step(step));
            }
        }
    }
    reader.commands
}

impl Reader<'_> {
    fn save(&self, name: &str, contents: &str) {
        let (adds, path) = (name.starts_with('+'), self.place.join(name.trim_start_matches('+')));
        let file =
            File::options().write(true).create(!adds).truncate(!adds).append(adds).open(path);
        file.unwrap().write_all(contents.as_bytes()).unwrap();
    }

    fn step(&mut self, step: &str) {
        self.commands += 1;
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        if let Some(folder) = command.strip_prefix("cd ") {
            return self.place.push(folder);
        }
        if command == "judge serve" {
            return self.serve(shown);
        }
        let command = &self.with_passwords(command);
        let ran = if command.starts_with("judge listen") {
            self.play_the_browser(command)
        } else if command.contains("--watch") {
            self.watch_one_round(command, shown)
        } else {
            let code =
                command.split_once("# exits with ").map_or(0, |(_, code)| code.parse().unwrap());
            Ran::from(self.start(command).wait_with_output().unwrap()).exits(code)
        };
        if command == "judge accounts" {
            self.accounts.clone_from(&ran.stdout);
        }
        shown.lines().fold(ran, |ran, line| ran.says(line));
    }

    /// On a free port.
    fn serve(&mut self, shown: &str) {
        let mut command = self.folder.command("serve --listen 0");
        let server = Served::in_words(command.current_dir(&self.place), shown.lines().count());
        let greeting = server.ready.as_str().unwrap().replace(&server.address, ADDRESS);
        shown.lines().for_each(|line| assert!(greeting.contains(line), "{greeting}"));
        self.server = Some(server);
    }

    /// curl would ask for them.
    fn with_passwords(&self, command: &str) -> String {
        let address = self.server.as_ref().map_or(ADDRESS, |it| &it.address);
        let rows = self
            .accounts
            .lines()
            .map(|it| Vec::from_iter(it.split_whitespace()))
            .filter(|it| it.len() > 1);
        rows.fold(command.replace(ADDRESS, address), |command, row| {
            command.replace(&format!("-u {} ", row[0]), &format!("-u {}:{} ", row[0], row[1]))
        })
    }

    fn start(&self, command: &str) -> Child {
        // Not through HOME, where toolchains may be looked for.
        let command = command.replace("~/", &self.folder.path("home/").to_string_lossy());
        let mut shell = self.folder.launcher("sh");
        shell.args(["-c", &command]).current_dir(&self.place);
        shell.env("PATH", path_with(Path::new(JUDGE).parent().unwrap()));
        shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn play_the_browser(&self, command: &str) -> Ran {
        let mut judge = self.start(&format!("{command} --port 0"));
        let mut greeting = String::new();
        BufReader::new(judge.stderr.as_mut().unwrap()).read_line(&mut greeting).unwrap();
        let port =
            greeting.split([' ', '.']).find_map(|word| word.parse::<u16>().ok()).expect(&greeting);
        let mut link = TcpStream::connect(("127.0.0.1", port)).unwrap();
        let headers = format!(
            "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {}",
            SENT_PROBLEM.len()
        );
        write!(link, "POST / HTTP/1.1\r\n{headers}\r\n\r\n{SENT_PROBLEM}").unwrap();
        link.read_to_end(&mut Vec::new()).unwrap();
        Ran::from(judge.wait_with_output().unwrap()).exits(0)
    }

    fn watch_one_round(&self, command: &str, shown: &str) -> Ran {
        let mut judge = self.start(&format!("exec {command}"));
        let lines = BufReader::new(judge.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let round: Vec<_> = lines.take_while(|line| !line.starts_with("isolation:")).collect();
        assert!(!shown.is_empty(), "nothing would check this round");
        signal(judge.id(), Signal::INT);
        Ran { stdout: round.join("\n"), ..Ran::from(judge.wait_with_output().unwrap()).exits(130) }
    }
}

#[test]
fn the_teachers_guide_works() {
    let download = [
        (
            "Student One_71_assignsubmission_file/homework.py",
            "print(sum(map(int, input().split())))",
        ),
        ("Student Two_72_assignsubmission_file/main.py", SUM),
        ("Student Three_73_assignsubmission_file/answer.docx", ""),
    ];
    let folder = Folder::new();
    folder.write("home/Downloads/CS1-Homework.zip", zipped(&download));
    let worksheet = |[one, two, three, four]: [&str; 4]| {
        format!(
            "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (submission),Last modified (grade)\n\
             Participant 71,Student One,Submitted,{one},100.00,Yes,\"Sunday, 17 January 2027, 9:15 PM\",-\n\
             Participant 72,Student Two,Submitted,{two},100.00,Yes,\"Monday, 18 January 2027, 8:02 AM\",-\n\
             Participant 73,Student Three,Submitted,{three},100.00,Yes,\"Friday, 15 January 2027, 1:40 PM\",-\n\
             Participant 74,Student Four,No submission,{four},100.00,Yes,-,-\n"
        )
    };
    folder.write("home/Downloads/Grades-CS1-Homework.csv", worksheet([""; 4]));
    assert!(follow("teacher.md", &folder) > 5);
    assert!(folder.read("course/grades.csv").contains("Student One,71,20,20"));
    assert_eq!(folder.read("course/upload.csv"), worksheet(["100.00", "100.00", "60.00", "0.00"]));
    let feedback = zip::ZipArchive::new(File::open(folder.path("course/feedback.zip")).unwrap());
    assert_eq!(feedback.unwrap().len(), 4);
}

#[test]
#[ignore = "needs libasan and libubsan"]
fn the_contestants_guide_works() {
    let folder = Folder::new();
    folder.write("start.cpp", "int main() {}\n");
    assert!(follow("contestant.md", &folder) > 5);
}

#[test]
fn the_setters_guide_works() {
    let folder = Folder::new();
    assert!(follow("setter.md", &folder) > 5);
    assert!(folder.read("pairs/junit.xml").contains("solutions/narrow.c"));
}

#[test]
#[ignore = "needs curl"]
fn the_contest_guide_works() {
    let folder = Folder::new();
    assert!(follow("contest.md", &folder) > 5);
    assert!(folder.read("cup/standings.csv").contains("Team One,team1,0,1,0,0,0,,"));
    assert!(folder.path("home/backups/cup-1/judge.sqlite").exists());
}

#[test]
#[ignore = "needs curl"]
fn the_bulk_guide_works() {
    assert_eq!(follow("bulk.md", &Folder::new()), 5);
}
