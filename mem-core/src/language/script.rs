//! Which script a character belongs to, and the one spelling in which phrases are compared.

/// Whether `c` is a Chinese character.
pub(crate) fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
}

fn is_kana(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30FA}' | '\u{30FC}'..='\u{30FF}')
}

/// Whether `c` is Chinese, Japanese or Korean, which are read by characters rather than by words.
pub(crate) fn is_cjk(c: char) -> bool {
    is_han(c) || is_kana(c) || matches!(c, '\u{AC00}'..='\u{D7AF}')
}

/// Whether `c` is Chinese or Japanese, or their punctuation. No space stands between two such.
pub fn is_unspaced(c: char) -> bool {
    is_han(c) || is_kana(c) || matches!(c, '\u{3000}'..='\u{303F}' | '\u{FF00}'..='\u{FF60}')
}

/// Whether `text` has Chinese characters, and none of the kana that would make it Japanese.
pub fn is_chinese(text: &str) -> bool {
    text.contains(is_han) && !text.contains(is_kana)
}

/// `text` in lower case and simplified Chinese, with straight apostrophes.
pub(crate) fn fold(text: &str) -> String {
    text.chars().map(fold_char).collect()
}

pub(super) fn fold_char(c: char) -> char {
    match c {
        '’' => '\'',
        _ if is_han(c) => simplify(c),
        _ => c.to_ascii_lowercase(),
    }
}

/// The traditional characters that the word lists need, in code point order. Each takes three
/// bytes, as does its match in [`SIMPLIFIED`].
const TRADITIONAL: &str = "\
    並來倉個們備傾優兒內兩別刪則剛創務區厭問啓啟喲嗎嚴團執報塊妳實寫對帳帶幫幹幾庫強後從復慣慮憶應戶掛採\
    換擇據敗數於時暫會東條棄構樣檔檢歡決沒準滾潔潤為煩爲現畢畫當發盡碼稱筆範簡糾約納級終結絕給統經網編總\
    繼續習聽腦臨萬著薦號裏補裝裡複覆規覺討訓記設許註詞試話該誌認語說説調請論講謝謹譯議負責賬贊輪輯輸辦這\
    進運過遠遷選還釋鈕錄錯長閃閉開關隊難電項順須頭題餘麼點";
const SIMPLIFIED: &str = "\
    并来仓个们备倾优儿内两别删则刚创务区厌问启启哟吗严团执报块你实写对账带帮干几库强后从复惯虑忆应户挂采\
    换择据败数于时暂会东条弃构样档检欢决没准滚洁润为烦为现毕画当发尽码称笔范简纠约纳级终结绝给统经网编总\
    继续习听脑临万着荐号里补装里复复规觉讨训记设许注词试话该志认语说说调请论讲谢谨译议负责账赞轮辑输办这\
    进运过远迁选还释钮录错长闪闭开关队难电项顺须头题余么点";

/// The simplified form of `c`, or `c` itself.
fn simplify(c: char) -> char {
    let mut bytes = [0; 4];
    let wanted = c.encode_utf8(&mut bytes).as_bytes();
    let (table, _) = TRADITIONAL.as_bytes().as_chunks::<3>();
    let found = table.binary_search_by(|entry| entry.as_slice().cmp(wanted)).ok();
    found.and_then(|at| SIMPLIFIED[3 * at..].chars().next()).unwrap_or(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_finds_its_simplified_form() {
        assert_eq!(TRADITIONAL.chars().map(simplify).collect::<String>(), SIMPLIFIED);
    }
}
