INSERT INTO session VALUES ('ses_opencode', NULL, '/home/dev/shop', NULL, NULL, 1772874000000, 1772874000000);
INSERT INTO message VALUES ('m1', 'ses_opencode', 1772874010000, 1772874010000, '{"role":"user","time":{"completed":1772874010000}}');
INSERT INTO part VALUES ('p1', 'm1', 1772874010000, '{"type":"text","text":"Where are the shipping rates kept?"}');
INSERT INTO message VALUES ('m2', 'ses_opencode', 1772874020000, 1772874020000, '{"role":"assistant","time":{"completed":1772874020000}}');
INSERT INTO part VALUES ('p2', 'm2', 1772874020000, '{"type":"text","text":"The shipping rates are in a spreadsheet."}');
