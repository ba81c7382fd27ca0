// What a phone says in three languages. Of each list, every other entry is held out from tuning.
const lists = (words) =>
  Object.fromEntries(Object.entries(words).map(([name, all]) => [name, all.split("|")]));

export const WORDS = {
  deu: lists({
    names:
      "Flugmodus|WLAN|Mobilfunk|Persönlicher Hotspot|Mitteilungen|Töne & Haptik|Bildschirmzeit|Allgemein|" +
      "Kontrollzentrum|Anzeige & Helligkeit|Hintergrundbild|Batterie|Datenschutz|Passwörter|Bedienungshilfen|" +
      "Tastatur|Sprache & Region|Softwareupdate|Datum & Uhrzeit|Größerer Text|Übertragen|Geräte|Käufe|Straße|" +
      "Wörterbuch|Aktivität|Verträge|Öffnungszeiten|Rückgabe|Überweisungen",
    apps:
      "Fotos|Kamera|Karten|Wetter|Uhr|Notizen|Aktien|Bücher|Kalender|Kontakte|Dateien|Wo ist?|Kurzbefehle|" +
      "Tipps|Maßband|Kompass|Rechner|Übersetzen|Musik|Telefon|Lupe|Börse|Nachrichten|Büro|Züge|Küche|Fitness|Suche",
    values: "Ein|Aus|3|12|Nie|Automatisch|5 Min.|4,99 €|82 %|Deutsch|2,4 GB|Täglich|Später|Verbunden",
    sentences:
      "Treffen wir uns um zwölf?|Dein Paket kommt am Freitag|Der Code lautet 482913|Ich komme später|" +
      "Danke, das passt für mich|Rechnung 2041 ist fällig|Schöne Grüße aus Köln|Bitte bring die grüne Mappe|" +
      "Herzlichen Glückwunsch!|Die Tür ist geöffnet|Könntest du zurückrufen?|Der Zug fällt heute aus|" +
      "Wir müssen früher los|Viel Spaß im Urlaub|Das Frühstück ist fertig|Nächste Woche geht es",
    actions:
      "Zurück|Abbrechen|Anmelden|Löschen|Sichern|Öffnen|Schließen|Hinzufügen|Fertig|Bestätigen|Weiter|Ändern",
  }),
  fra: lists({
    names: "Mode Avion|Wi-Fi|Données cellulaires|Partage de connexion|Notifications|Sons et vibrations|" +
      "Temps d'écran|Général|Centre de contrôle|Luminosité|Fond d'écran|Batterie|Confidentialité|Mots de passe|" +
      "Accessibilité|Clavier|Langue et région|Mise à jour|Date et heure|Sécurité|Téléchargements|Éléments reçus|" +
      "Bibliothèque|Boîte de réception|Préférences|Activité|Coûts|Paramètres|Abonnements|À propos",
    apps:
      "Photos|Plans|Météo|Horloge|Notes|Bourse|Livres|Santé|Cartes|Réglages|Fichiers|Localiser|Raccourcis|" +
      "Astuces|Mesures|Boussole|Calculette|Traduire|Musique|Téléphone|Loupe|Rappels|Maison|Vidéos|Café|Forêt|Forme|Télé",
    values: "Oui|Non|3|12|Jamais|Automatique|5 min|4,99 €|82 %|Français|2,4 Go|Activé|Désactivé|Connecté",
    sentences: "On déjeune à midi ?|Votre colis arrive vendredi|Le code est 482913|Je serai en retard|" +
      "Merci, ça me va très bien|La facture 2041 est échue|À bientôt, chère amie|Apporte le dossier bleu|" +
      "Joyeux anniversaire !|La réunion est déplacée|Où êtes-vous garés ?|Le train est supprimé|" +
      "J'ai reçu ton message|Bonnes fêtes de Noël|Le dîner est prêt|C'est déjà réglé",
    actions:
      "Retour|Annuler|Se connecter|Supprimer|Enregistrer|Ouvrir|Terminé|Ajouter|Réessayer|Précédent|Continuer|Créer",
  }),
  jpn: lists({
    names:
      "機内モード|モバイル通信|インターネット共有|通知|サウンドと触覚|スクリーンタイム|一般|コントロールセンター|" +
      "画面表示と明るさ|壁紙|バッテリー|プライバシー|パスワード|アクセシビリティ|キーボード|言語と地域|日付と時刻|" +
      "ストレージ|ダウンロード|ファミリー共有|注文履歴|お知らせ|集中モード|緊急連絡先|位置情報|支払い方法|ヘルプ|" +
      "アカウント|お気に入り|最近の項目",
    apps:
      "写真|カメラ|マップ|天気|時計|メモ|株価|ブック|設定|ファイル|探す|ヒント|計測|コンパス|計算機|翻訳|電話|" +
      "メール|ホーム|連絡先|ニュース|拡大鏡|乗換案内|銀行|家計簿|辞書|地図|音楽",
    values: "オン|オフ|3|12|なし|自動|5分|480円|82%|日本語|未接続|毎日|許可|標準",
    sentences:
      "お昼は何時にしますか|荷物は金曜日に届きます|確認コードは482913です|少し遅れます|ありがとうございます|" +
      "請求書を送りました|会議は三階に変わりました|青い資料を持ってきて|お誕生日おめでとう|明日また連絡します|" +
      "駅の前で待っています|電車が止まっています|はい、わかりました|今日は雨が降りそうです|夕食の準備ができました。|" +
      "来週なら大丈夫です。",
    actions: "戻る|キャンセル|サインイン|削除|保存|開く|閉じる|追加|完了|続ける|購入する|次へ",
  }),
};
