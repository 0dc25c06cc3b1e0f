//! The simplified forms of the traditional characters that cues use, so that one cue serves both scripts.

/// In code point order. Each character takes three bytes, as does its match in [`SIMPLIFIED`].
const TRADITIONAL: &str = "\
    來倉個們備優兒內兩別刪則剛創務區厭喲嗎嚴團執報妳實寫對帳帶幫幾庫後從復慣慮憶戶掛採換擇敗於時暫會條棄\
    構樣檢歡決沒準潔潤為煩爲現畢當發盡碼稱筆範簡約級終結絕給統編總繼續習腦臨萬著號裏補裝裡複覆規討記許試\
    話該誌認語說説請論謝謹譯負責賬輪輯輸辦這進運過遠遷選還釋鈕錄錯長開隊難電項順須頭麼點";
const SIMPLIFIED: &str = "\
    来仓个们备优儿内两别删则刚创务区厌哟吗严团执报你实写对账带帮几库后从复惯虑忆户挂采换择败于时暂会条弃\
    构样检欢决没准洁润为烦为现毕当发尽码称笔范简约级终结绝给统编总继续习脑临万着号里补装里复复规讨记许试\
    话该志认语说说请论谢谨译负责账轮辑输办这进运过远迁选还释钮录错长开队难电项顺须头么点";

/// The simplified form of `c`, or `c` itself.
pub(super) fn simplify(c: char) -> char {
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
