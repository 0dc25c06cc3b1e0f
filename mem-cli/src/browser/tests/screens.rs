//! What is on the screen.

use insta::assert_snapshot;
use mem_core::Record;
use ratatui::crossterm::event::Event;
use ratatui::style::{Color, Modifier};

use super::Harness;

#[test]
fn each_page_as_it_looks() {
    let mut ui = Harness::new();
    assert_snapshot!("list", ui.press("").screen());
    assert_snapshot!("help", ui.press("?").screen());
    assert_snapshot!("memory", ui.press("⎋j\n").screen());
    assert_snapshot!("wide", ui.press("⎋").resize(110, 24).screen());
    assert_snapshot!("small", ui.resize(40, 10).screen());
    assert_snapshot!("topic", ui.resize(80, 24).press("  tde").screen());
    assert_snapshot!("erase", ui.press("⎋D").screen());
    assert_snapshot!("review", ui.press("nv").screen());
    assert_snapshot!("empty", Harness::with(Vec::new()).press("").screen());
}

#[test]
fn chinese_starts_a_search_and_the_cursor_counts_its_width() {
    let mut ui = Harness::new();
    assert_snapshot!("search", ui.press("部署←").screen());
    ui.terminal.backend_mut().assert_cursor_position((9, 0));
    ui.press("⎋/").press(&"长".repeat(60)).shows("Nothing matches.");
    ui.terminal.backend_mut().assert_cursor_position((77, 0));
    ui.press("⎋je").terminal.backend_mut().assert_cursor_position((75, 14));
    ui.press("并发写").terminal.backend_mut().assert_cursor_position((3, 15));
}

#[test]
fn a_paste_is_a_search_and_never_commands() {
    let mut ui = Harness::new();
    ui.browser.handle(Event::Paste("Dy\r\nTuesdays".into()));
    assert_eq!(ui.press("").shows("Dy Tuesdays").listed(), ["t5w0e3k9nd7a"]);
    assert_eq!(ui.press("⎋/h4r7d0").listed(), ["h4r7d0p3ys8f"]);
}

#[test]
fn filters_narrow_the_list_and_the_search() {
    let mut ui = Harness::new();
    assert_eq!(ui.press("Tdep\n").listed(), ["m1q6g8j4vb2c", "t5w0e3k9nd7a"]);
    assert_eq!(ui.press("Oagent\n").listed(), ["t5w0e3k9nd7a"]);
    assert_eq!(ui.press("⎋Kdec\n").listed(), ["b8n2c5t1wz6e"]);
    assert_eq!(ui.press("R").listed(), ["b8n2c5t1wz6e", "h4r7d0p3ys8f"]);
    ui.press("/pnpm\n").shows("A filter is set");
    assert_eq!(ui.press("⎋⎋P博\n").listed(), ["z2f7s4h6xc1m", "c6j1b9v2me5q"]);
    assert_eq!(ui.press("Pglobal\n").listed(), ["z2f7s4h6xc1m"]);
    assert_eq!(ui.press("Pall\n").listed().len(), 8);
}

#[test]
fn a_long_list_is_read_a_window_at_a_time() {
    let record = |number: i64| {
        let mut record = Record::new(format!("Note {number}."));
        record.created_at = Some(jiff::Timestamp::from_second(1_000_000 - number).unwrap());
        record
    };
    let mut ui = Harness::with((1..=1_100).map(record).collect());
    assert!(ui.browser.rows.get(1_099).is_none());
    ui.press("").press(&"⇟".repeat(70)).shows("631 of 1100").shows("Note 631.");
    ui.press("G").shows("Note 1100.").press("a").shows("1099 of 1099");
    assert!(ui.browser.rows.get(0).is_none());
    ui.press("g*").shows("Note 1.").shows("1000 marked").shows("the most at once");
}

#[test]
fn every_page_fits_any_size() {
    for keys in ["", "/部署", "?", "j\n↓↓", "je", "P", "*t新", "*D", "v", "ve", "u"] {
        let mut ui = Harness::new();
        ui.press(keys);
        for width in [0, 1, 2, 3, 5, 9, 20, 79, 100] {
            for height in [0, 1, 2, 3, 4, 5, 7, 16, 30] {
                let drawn = &ui.resize(width, height).frame;
                let is_blank = drawn.content.iter().all(|cell| cell.symbol() == " ");
                assert!(!is_blank || width < 20 || height < 4, "{keys:?} at {width}×{height}");
            }
        }
    }
}

#[test]
fn the_terminals_own_colours_stay_and_the_selection_needs_none() {
    let mut ui = Harness::new();
    let cells = |ui: &Harness| ui.frame.content.clone();
    assert!(cells(ui.draw(true)).iter().all(|cell| cell.bg == Color::Reset));
    assert!(cells(&ui).iter().any(|cell| cell.fg != Color::Reset));
    assert!(cells(ui.draw(false)).iter().all(|cell| cell.fg == Color::Reset));
    let reversed = cells(&ui).into_iter().filter(|it| it.modifier.contains(Modifier::REVERSED));
    assert!(reversed.map(|cell| cell.symbol().to_owned()).collect::<String>().contains("Use pnpm"));
}

#[test]
fn control_characters_written_by_hand_do_not_reach_the_terminal() {
    let mut ui = Harness::new();
    let database = rusqlite::Connection::open(ui.browser.app.home.database()).unwrap();
    let text = "red\u{1b}[31m\u{7}\u{202E}text";
    database.execute("UPDATE memories SET text = ?1, reason = ?1, branch = ?1", [text]).unwrap();
    for keys in ["R", "\n", "D", "n⎋v"] {
        let screen = ui.press(keys).shows("redtext").screen();
        assert!(!screen.contains(['\u{1b}', '\u{7}', '\u{202E}']), "{screen}");
    }
}
